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
    const int Threads = pick({32, 48, 64, 96});
    Made.Height = pick({1, 1, 2, 4});
    Made.Width = Threads / Made.Height;
    Made.SharedSize = pick({1, 1, 2, 4}) * Threads + pick({0, 0, 1});
    UsesWarps = Threads % 32 == 0 && Random() % 2 == 0;
    Random() % 3 == 0 ? leaveSizeOpen() : fixSize();
    Made.Body = statements(2 + Random() % 4, /*Together=*/true);
    // So that what was read matters.
    const Statement Result = {.Is = Kind::Write, .Value = {"g"}};
    const Statement Guarded = {
        .Is = Kind::If, .Value = {"<", {{"g"}, {"n"}}}, .Body = {Result}};
    Made.Body.push_back(Random() % 3 == 0 ? Guarded : Result);
    return Made;
  }

private:
  template <typename T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[Random() % Choices.size()];
  }

  void fixSize() {
    const int Blocks = pick({1, 1, 2, 5});
    Made.Least = Made.Most = pick({1, 7, Made.threads() - 1, Made.threads()});
    Made.Blocks = number(Blocks);
    Made.GlobalSize = number(pick({1, 2}) * Made.threads() * Blocks);
  }

  void leaveSizeOpen() {
    const Expression Threads = number(Made.threads());
    Made.Most = 3 * Made.threads();
    Made.Blocks = {"/", {{"+", {{"n"}, number(Made.threads() - 1)}}, Threads}};
    Made.GlobalSize = pick<Expression>(
        {{"n"}, {"+", {{"n"}, Threads}}, {"*", {Made.Blocks, Threads}}});
  }

  /// The same in all threads of a block.
  Expression uniform() {
    if (!Counters.empty() && Random() % 2 == 0)
      return {Counters.back()};
    return pick<Expression>({{"n"},
                             {"b"},
                             number(1),
                             number(2),
                             number(Made.threads() / 2),
                             number(Made.threads())});
  }

  /// What tells a block's threads apart. With \p Shuffled, `p` may.
  Expression position(bool Shuffled) {
    if (Shuffled && UsesWarps && Random() % 3 == 0)
      return {"p"};
    if (Made.Height == 1 || Random() % 2 == 0)
      return {"t"};
    return pick<Expression>(
        {{"x"}, {"y"}, {"+", {{"*", {{"x"}, number(Made.Height)}}, {"y"}}}});
  }

  Expression index(const Expression &Own) {
    const Expression Base = Random() % 4 == 0 ? index(Own) : Own;
    const Expression Small = number(pick({1, 2, 16, 31}));
    return pick<Expression>(
        {Base,
         Base,
         Base,
         uniform(),
         {pick({"+", "+", "-"}), {Base, uniform()}},
         {"-", {number(Made.threads() - 1), Base}},
         {pick({"^", "&", "/", "%"}), {Base, Small}},
         {pick({"*", ">>"}), {Base, number(2)}},
         {"%", {{"+", {Base, uniform()}}, number(Made.threads())}}});
  }

  Expression comparison(const Expression &Left) {
    return {pick({"<", "<", ">=", "==", "!="}), {Left, uniform()}};
  }

  Kind kind(bool Together) {
    const Kind Is = pick({Kind::Read, Kind::Read, Kind::Read, Kind::Write,
                          Kind::Write, Kind::Write, Kind::Barrier,
                          Kind::Barrier, Kind::Barrier, Kind::Shuffle, Kind::If,
                          Kind::If, Kind::IfData, Kind::For, Kind::Call});
    const bool Fits = Is == Kind::Barrier   ? Together
                      : Is == Kind::Shuffle ? Together && UsesWarps
                                            : Depth <= 2;
    return Fits ? Is : pick({Kind::Read, Kind::Write});
  }

  /// With \p Together, every thread of the block that still runs gets here.
  std::vector<Statement> statements(size_t Count, bool Together) {
    std::vector<Statement> List(Count);
    ++Depth;
    for (Statement &S : List) {
      S.Is = kind(Together);
      S.Value = number(0);
      if (S.Is == Kind::Read || S.Is == Kind::Write) {
        S.Shared = Random() % 4 != 0;
        S.Value = index(S.Shared ? position(true) : Expression{"g"});
      } else if (S.Is == Kind::Shuffle) {
        S.Value = index(position(false));
        S.Step = number(pick({1, 2, 16, 31}));
      } else if (S.Is != Kind::Barrier) {
        fillCompound(S, Together);
      } else if (UsesWarps) {
        S.Among =
            pick({Scope::Block, Scope::Warp, Scope::EachHalf, Scope::LowHalf});
      }
    }
    --Depth;
    return List;
  }

  void fillLoop(Statement &S, bool Uniform) {
    S.Start = Uniform ? number(0) : Expression{"t"};
    S.Step = number(Uniform ? pick({1, 1, 8}) : Made.threads());
    S.Value = Uniform ? uniform() : number(Made.SharedSize);
    // The interpreter runs every round, and for several sizes.
    if (Uniform && Made.Least != Made.Most)
      S.Step = number(Made.threads() / 2);
    S.Counter = Counters.emplace_back("i" + std::to_string(Depth));
  }

  void fillCompound(Statement &S, bool Together) {
    // A loop's counter is uniform only where the threads are together.
    const bool Uniform = Together && S.Is != Kind::IfData && Random() % 2 == 0;
    if (S.Is == Kind::For)
      fillLoop(S, Uniform);
    if (S.Is == Kind::If) {
      S.Value = comparison(Uniform ? uniform() : index(position(true)));
      if (Depth == 1 && !UsesWarps && Random() % 4 == 0) {
        S.Is = Kind::Return;
        return;
      }
    }
    S.Body = statements(1 + Random() % 3, Uniform);
    if (S.Is == Kind::Call && !Uniform)
      S.Body.insert(
          S.Body.end() - 1,
          {.Is = Kind::Return, .Value = comparison(index(position(true)))});
    if (S.Is == Kind::For)
      Counters.pop_back();
  }

  std::mt19937 &Random;
  Program Made;
  std::vector<std::string> Counters;
  unsigned Depth = 0;
  bool UsesWarps = false;
};

std::string textOf(const Expression &E) {
  return E.Operands.empty() ? E.Text
                            : formatv("({0} {1} {2})", textOf(E.Operands[0]),
                                      E.Text, textOf(E.Operands[1]));
}

/// By `Scope`.
constexpr std::array Barriers = {
    "__syncthreads();\n", "__syncwarp();\n",
    "__syncwarp(t % 32 < 16 ? 0xffffu : 0xffff0000u);\n",
    "if (t % 32 < 16) __syncwarp(0xffffu);\n"};

std::string headOf(const Statement &S) {
  if (S.Is == Kind::For)
    return formatv("for (int {0} = {1}; {0} < {2}; {0} += {3})", S.Counter,
                   textOf(S.Start), textOf(S.Value), textOf(S.Step));
  if (S.Is == Kind::If)
    return "if " + textOf(S.Value);
  return S.Is == Kind::IfData ? "if (flags[g] > 0)" : "[&]";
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
      Source += Barriers[static_cast<size_t>(S.Among)];
      break;
    case Kind::Shuffle:
      Source += formatv("p = __shfl_xor_sync(~0u, {0}, {1});\n", Value,
                        textOf(S.Step));
      break;
    case Kind::Return:
      Source += "if " + Value + " return;\n";
      break;
    default:
      Source += headOf(S) + " {\n";
      printAll(S.Body, Source);
      Source += S.Is == Kind::Call ? "}();\n" : "}\n";
    }
  }
}

} // namespace

Program Program::random(std::mt19937 &Random) {
  return Generator(Random).program();
}

void Program::print(const std::string &Name, std::string &Source) {
  const size_t Start = Source.size();
  Source +=
      formatv("__global__ void {0}(int *data, int n, const int *flags) {{\n"
              "__shared__ int stage[{1}];\n"
              "int x = threadIdx.x, y = threadIdx.y, b = blockIdx.x;\n"
              "int t = y * blockDim.x + x, p = t, sum = 0;\n"
              "int g = b * blockDim.x * blockDim.y + t;\n",
              Name, SharedSize);
  printAll(Body, Source);
  Source += formatv(
      "}\nvoid run_{0}(const char *text) {{\nconst int n = {1};\n"
      "if (n < {2} || n > {3}) return;\nint *data, *flags;\n"
      "cudaMalloc(&data, {4} * sizeof(int));\ncudaMalloc(&flags, 4096);\n"
      "{0}<<<{5}, dim3({6}, {7})>>>(data, n, flags);\n"
      "cudaFree(data);\ncudaFree(flags);\n}\n",
      Name, Least == Most ? std::to_string(Most) : "atoi(text)", Least, Most,
      textOf(GlobalSize), textOf(Blocks), Width, Height);
  Text = Source.substr(Start);
}

} // namespace cudatidy::test
