#include "engine/Program.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cudatidy::test {
namespace {

using Kind = Statement::Kind;

Expression number(int Value) { return {std::to_string(Value)}; }

class Generator {
public:
  explicit Generator(std::mt19937 &Random) : Random(Random) {}

  Program program() {
    Made.Threads = pick({32, 48, 64, 96});
    Made.Blocks = pick({1, 1, 2, 5});
    Made.Argument = pick({1, 7, Made.Threads - 1, Made.Threads});
    Made.SharedSize = pick({1, 1, 2, 4}) * Made.Threads + pick({0, 0, 1});
    Made.GlobalSize = pick({1, 2}) * Made.Threads * Made.Blocks;
    Made.Body = statements(2 + Random() % 4, /*Together=*/true);
    // So that what was read matters.
    Made.Body.push_back({.Is = Kind::Write, .Value = {"g"}});
    return Made;
  }

private:
  template <typename T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[Random() % Choices.size()];
  }

  /// The same in all threads of a block.
  Expression uniform() {
    if (!Counters.empty() && Random() % 2 == 0)
      return {Counters.back()};
    return pick<Expression>({{"n"},
                             {"b"},
                             number(1),
                             number(2),
                             number(Made.Threads / 2),
                             number(Made.Threads)});
  }

  Expression index(const std::string &Own) {
    const Expression Base = Random() % 4 == 0 ? index(Own) : Expression{Own};
    const Expression Small = number(pick({1, 2, 16, 31}));
    return pick<Expression>(
        {Base,
         Base,
         Base,
         uniform(),
         {pick({"+", "+", "-"}), {Base, uniform()}},
         {"-", {number(Made.Threads - 1), Base}},
         {pick({"^", "&", "/", "%"}), {Base, Small}},
         {pick({"*", ">>"}), {Base, number(2)}},
         {"%", {{"+", {Base, uniform()}}, number(Made.Threads)}}});
  }

  Expression comparison(const Expression &Left) {
    return {pick({"<", "<", ">=", "==", "!="}), {Left, uniform()}};
  }

  /// With \p Together, every thread of the block that still runs gets here.
  std::vector<Statement> statements(size_t Count, bool Together) {
    std::vector<Statement> List(Count);
    ++Depth;
    for (Statement &S : List) {
      S.Is = pick({Kind::Read, Kind::Read, Kind::Write, Kind::Write, Kind::If,
                   Kind::For, Kind::Barrier, Kind::Barrier});
      if (S.Is == Kind::Barrier ? !Together : Depth > 2)
        S.Is = pick({Kind::Read, Kind::Write});
      if (S.Is == Kind::If || S.Is == Kind::For) {
        fillCompound(S, Together);
      } else {
        S.Shared = Random() % 4 != 0;
        S.Value = index(S.Shared ? "t" : "g");
      }
    }
    --Depth;
    return List;
  }

  void fillCompound(Statement &S, bool Together) {
    // A loop's counter is uniform only where the threads are together.
    const bool Uniform = Together && Random() % 2 == 0;
    if (S.Is == Kind::If) {
      S.Value = comparison(Uniform ? uniform() : index("t"));
      if (Depth == 1 && Random() % 6 == 0) {
        S.Is = Kind::Return;
        return;
      }
    } else {
      S.Start = Uniform ? number(0) : Expression{"t"};
      S.Step = number(Uniform ? pick({1, 1, 8}) : Made.Threads);
      S.Value = Uniform ? uniform() : number(Made.SharedSize);
      S.Counter = Counters.emplace_back("i" + std::to_string(Depth));
    }
    S.Body = statements(1 + Random() % 3, Uniform);
    if (S.Is == Kind::For)
      Counters.pop_back();
  }

  std::mt19937 &Random;
  Program Made;
  std::vector<std::string> Counters;
  unsigned Depth = 0;
};

std::string textOf(const Expression &E) {
  return E.Operands.empty() ? E.Text
                            : formatv("({0} {1} {2})", textOf(E.Operands[0]),
                                      E.Text, textOf(E.Operands[1]));
}

void printAll(std::vector<Statement> &List, std::string &Source) {
  for (Statement &S : List) {
    S.Line = llvm::StringRef(Source).count('\n') + 1;
    const std::string Value = textOf(S.Value);
    const std::string Element = (S.Shared ? "stage[" : "data[") + Value + "]";
    switch (S.Is) {
    case Kind::Read:
      Source += "sum += " + Element + ";\n";
      break;
    case Kind::Write:
      // No two threads write the same value, which would be harmless.
      Source += formatv("{0} = sum * 1024 + g + {1};\n", Element, S.Line << 20);
      break;
    case Kind::Barrier:
      Source += "__syncthreads();\n";
      break;
    case Kind::Return:
      Source += "if " + Value + " return;\n";
      break;
    case Kind::If:
    case Kind::For:
      Source += S.Is == Kind::If
                    ? "if " + Value
                    : formatv("for (int {0} = {1}; {0} < {2}; {0} += {3})",
                              S.Counter, textOf(S.Start), Value, textOf(S.Step))
                          .str();
      Source += " {\n";
      printAll(S.Body, Source);
      Source += "}\n";
    }
  }
}

} // namespace

Program Program::random(std::mt19937 &Random) {
  return Generator(Random).program();
}

void Program::print(const std::string &Name, std::string &Source) {
  const size_t Start = Source.size();
  Source += formatv("__global__ void {0}(int *data, int n) {{\n"
                    "__shared__ int stage[{1}];\n"
                    "int t = threadIdx.x, b = blockIdx.x, sum = 0;\n"
                    "int g = blockIdx.x * blockDim.x + threadIdx.x;\n",
                    Name, SharedSize);
  printAll(Body, Source);
  Source += formatv("}\nvoid run_{0}() {{\n"
                    "int *data;\ncudaMalloc(&data, {1} * sizeof(int));\n"
                    "{0}<<<{2}, {3}>>>(data, {4});\ncudaFree(data);\n}\n",
                    Name, GlobalSize, Blocks, Threads, Argument);
  Text = Source.substr(Start);
}

} // namespace cudatidy::test
