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

struct Thread {
  [[nodiscard]] int valueOf(const Expression &E) const {
    if (!E.Operands.empty())
      return Operators.at(E.Text)(valueOf(E.Operands[0]),
                                  valueOf(E.Operands[1]));
    return Variables.contains(E.Text) ? Variables.at(E.Text)
                                      : std::stoi(E.Text);
  }

  void run(const Statement &S) {
    const int Value = valueOf(S.Value);
    switch (S.Is) {
    case Kind::Read:
    case Kind::Write:
      Touches.push_back(
          {&S, Variables["b"], Variables["t"], Value, Barriers,
           Value >= 0 && Value < (S.Shared ? P.SharedSize : P.GlobalSize)});
      break;
    case Kind::Barrier:
      ++Barriers;
      break;
    case Kind::Return:
      Returned = Value != 0;
      break;
    case Kind::If:
      if (Value != 0)
        run(S.Body);
      break;
    case Kind::For:
      for (int I = valueOf(S.Start); I < Value; I += valueOf(S.Step)) {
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
  std::vector<Touch> &Touches;
  std::map<std::string, int> Variables;
  int Barriers = 0;
  bool Returned = false;
};

} // namespace

bool Touch::racesWith(const Touch &Other) const {
  if (Element != Other.Element || At->Shared != Other.At->Shared ||
      (At->Is == Kind::Read && Other.At->Is == Kind::Read))
    return false;
  return Block == Other.Block
             ? Thread != Other.Thread && Barriers == Other.Barriers
             : !At->Shared;
}

std::vector<Touch> interpret(const Program &P) {
  std::vector<Touch> Touches;
  for (int B = 0; B < P.Blocks; ++B)
    for (int T = 0; T < P.Threads; ++T)
      Thread{P,
             Touches,
             {{"t", T}, {"b", B}, {"g", B * P.Threads + T}, {"n", P.Argument}}}
          .run(P.Body);
  return Touches;
}

} // namespace cudatidy::test
