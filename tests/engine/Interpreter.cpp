// It shares no code with the checker.
#include "engine/Program.h"

#include <functional>
#include <map>

namespace cudatidy::test {
namespace {

using Kind = Statement::Kind;

const std::map<std::string, std::function<int(int, int)>> Operators = {
    {"+", std::plus()},           {"-", std::minus()},
    {"*", std::multiplies()},     {"/", std::divides()},
    {"%", std::modulus()},        {"^", std::bit_xor()},
    {"&", std::bit_and()},        {"<", std::less()},
    {">=", std::greater_equal()}, {"==", std::equal_to()},
    {"!=", std::not_equal_to()},  {">>", [](int A, int B) { return A >> B; }}};

constexpr int WarpSize = 32, HalfSize = 16;

using Values = std::map<std::string, int>;

int valueOf(const Expression &E, const Values &Variables) {
  if (!E.Operands.empty())
    return Operators.at(E.Text)(valueOf(E.Operands[0], Variables),
                                valueOf(E.Operands[1], Variables));
  return Variables.contains(E.Text) ? Variables.at(E.Text) : std::stoi(E.Text);
}

/// \p Variables, with those that tell threads apart set for thread \p T.
Values asThread(Values Variables, const Program &P, int T) {
  Variables["t"] = Variables["p"] = T;
  Variables["x"] = T % P.Width;
  Variables["y"] = T / P.Width;
  Variables["g"] = Variables["b"] * P.threads() + T;
  return Variables;
}

struct Thread {
  void touch(const Statement &S, int Element) {
    const int Size = S.Shared ? P.SharedSize : valueOf(P.GlobalSize, Variables);
    Touches.push_back({&S, Variables["b"], Variables["t"], Element, Barriers,
                       Element >= 0 && Element < Size});
  }

  void pass(Scope Among) {
    Barriers[0] += Among == Scope::Block ? 1 : 0;
    Barriers[1] += Among <= Scope::Warp ? 1 : 0;
    const bool IsLow = Variables["t"] % WarpSize < HalfSize;
    Barriers[2] += Among != Scope::LowHalf || IsLow ? 1 : 0;
  }

  bool hasFlag() {
    return Set == Inputs::Flags::All ||
           (Set == Inputs::Flags::Odd && Variables["g"] % 2 == 1);
  }

  void run(const Statement &S) {
    const int Value = valueOf(S.Value, Variables);
    switch (S.Is) {
    case Kind::Read:
    case Kind::Write:
      touch(S, Value);
      break;
    case Kind::Barrier:
      pass(S.Among);
      break;
    case Kind::Shuffle:
      Variables["p"] = valueOf(
          S.Value,
          asThread(Variables, P, Variables["t"] ^ valueOf(S.Step, Variables)));
      break;
    case Kind::Return:
      Returned = Value != 0;
      break;
    case Kind::If:
    case Kind::IfData:
      if (S.Is == Kind::If ? Value != 0 : hasFlag())
        run(S.Body);
      break;
    case Kind::Call:
      run(S.Body);
      Returned = false;
      break;
    case Kind::For:
      for (int I = valueOf(S.Start, Variables); I < Value;
           I += valueOf(S.Step, Variables)) {
        Variables[S.Counter] = I;
        run(S.Body);
      }
    }
  }

  void run(const std::vector<Statement> &List) {
    for (const Statement &S : List)
      if (!Returned)
        run(S);
  }

  const Program &P;
  Inputs::Flags Set;
  std::vector<Touch> &Touches;
  Values Variables;
  std::array<int, 3> Barriers = {};
  bool Returned = false;
};

} // namespace

bool Touch::precedes(const Touch &Later) const {
  const size_t Common = (Thread / WarpSize == Later.Thread / WarpSize ? 1 : 0) +
                        (Thread / HalfSize == Later.Thread / HalfSize ? 1 : 0);
  return Block == Later.Block && Barriers[Common] < Later.Barriers[Common];
}

bool Touch::racesWith(const Touch &Other) const {
  if (Element != Other.Element || At->Shared != Other.At->Shared ||
      (At->Is == Kind::Read && Other.At->Is == Kind::Read))
    return false;
  if (Block != Other.Block)
    return !At->Shared;
  return Thread != Other.Thread && !precedes(Other) && !Other.precedes(*this);
}

std::vector<Touch> interpret(const Program &P, const Inputs &Given) {
  std::vector<Touch> Touches;
  for (int B = 0; B < valueOf(P.Blocks, {{"n", Given.N}}); ++B)
    for (int T = 0; T < P.threads(); ++T)
      Thread{P, Given.Set, Touches, asThread({{"b", B}, {"n", Given.N}}, P, T)}
          .run(P.Body);
  return Touches;
}

} // namespace cudatidy::test
