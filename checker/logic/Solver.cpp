// The only file that knows Z3.
#include "logic/Solver.h"

#include "logic/Rewrite.h"

#include "llvm/ADT/STLExtras.h"

#include <z3++.h>

namespace cudatidy {
namespace {

/// In Z3's own deterministic units: some tens of milliseconds.
constexpr unsigned ResourceLimit = 40000;
constexpr size_t LargestQuery = 600;

/// Translates terms to integer arithmetic. What has no linear meaning becomes
/// a fresh variable in the term's range, which can only add solutions.
class Translator {
public:
  Translator(z3::context &Context, z3::solver &Solver)
      : Context(Context), Solver(Solver) {}

  z3::expr condition(Term T) {
    const z3::expr Result = translate(T);
    return Result.is_bool() ? Result : Result != 0;
  }

  z3::expr number(Term T) {
    const z3::expr Result = translate(T);
    return Result.is_bool() ? z3::ite(Result, literal(1), literal(0)) : Result;
  }

private:
  z3::expr literal(int64_t Value) { return Context.int_val(Value); }

  z3::expr translate(Term T) {
    if (const auto Known = Done.find(T); Known != Done.end())
      return Known->second;
    const z3::expr Result = build(T);
    Done.try_emplace(T, Result);
    return Result;
  }

  z3::expr fresh(Term T) {
    const z3::expr Result = Context.constant(
        Context.int_symbol(static_cast<int>(T.id())), Context.int_sort());
    if (T.range().Low != Range::Lowest)
      Solver.add(Result >= literal(T.range().Low));
    if (T.range().High != Range::Highest)
      Solver.add(Result <= literal(T.range().High));
    return Result;
  }

  z3::expr quotient(Term T) {
    const z3::expr A = number(T[0]);
    const z3::expr B = number(T[1]);
    return T[0].range().Low >= 0 ? A / B : z3::ite(A >= 0, A / B, -(-A / B));
  }

  z3::expr fold(Term T) {
    z3::expr_vector Parts(Context);
    for (const auto [I, Part] : llvm::enumerate(T.operands()))
      Parts.push_back(T.is(Op::And)
                          ? condition(Part)
                          : number(Part) * literal(T.coefficients()[I]));
    return T.is(Op::And) ? z3::mk_and(Parts)
                         : z3::sum(Parts) + literal(T.value());
  }

  z3::expr build(Term T) {
    switch (T.op()) {
    case Op::Const:
      return literal(T.value());
    case Op::Var: {
      const Recurrence *Flow = T.symbol()->Flow;
      return Flow && T == Flow->Current && Flow->Closed ? number(Flow->Closed)
                                                        : fresh(T);
    }
    case Op::Sum:
    case Op::And:
      return fold(T);
    case Op::Div:
      return T[1].constant() > 0 ? quotient(T) : fresh(T);
    case Op::Mod:
      return T[1].constant() > 0 ? number(T[0]) - quotient(T) * number(T[1])
                                 : fresh(T);
    case Op::Min:
      return z3::min(number(T[0]), number(T[1]));
    case Op::Max:
      return z3::max(number(T[0]), number(T[1]));
    case Op::Wrap:
    case Op::WrapSigned: {
      const z3::expr Low =
          literal(Range::ofBits(T.value(), T.is(Op::WrapSigned)).Low);
      return z3::mod(number(T[0]) - Low, literal(int64_t{1} << T.value())) +
             Low;
    }
    case Op::AtMost:
      return number(T[0]) <= literal(T.value());
    case Op::Equals:
      return number(T[0]) == literal(T.value());
    case Op::Below: {
      const z3::expr A = number(T[0]);
      const z3::expr B = number(T[1]);
      return z3::ite((A < 0) == (B < 0), A < B, B < 0);
    }
    case Op::Not:
      return !condition(T[0]);
    case Op::Select:
      return z3::ite(condition(T[0]), number(T[1]), number(T[2]));
    default:
      return fresh(T);
    }
  }

  z3::context &Context;
  z3::solver &Solver;
  llvm::DenseMap<Term, z3::expr> Done;
};

size_t sizeOf(Term Root) {
  size_t Size = 0;
  walk(Root, [&](Term) { return ++Size <= LargestQuery; });
  return Size;
}

} // namespace

struct Solver::Backend {
  Backend() { Context.set_enable_exceptions(false); }
  z3::context Context;
};

Solver::Solver(unsigned MostQueries) : MostQueries(MostQueries) {}
Solver::~Solver() = default;

Solver::Verdict Solver::decide(Term Condition, Assignment &Model) {
  if (const auto Known = Answers.find(Condition); Known != Answers.end()) {
    Model = Known->second.second;
    return Known->second.first;
  }
  Exhausted = Answers.size() >= MostQueries;
  if (Exhausted || sizeOf(Condition) > LargestQuery)
    return Verdict::Unknown;
  if (!Z3)
    Z3 = std::make_unique<Backend>();

  z3::solver Query(Z3->Context, z3::solver::simple());
  Query.set("rlimit", ResourceLimit);
  Translator Translate(Z3->Context, Query);
  Query.add(Translate.condition(Condition));
  const z3::check_result Answer = Query.check();
  Verdict Result = Answer == z3::unsat ? Verdict::Impossible : Verdict::Unknown;
  if (Answer == z3::sat) {
    Result = Verdict::Possible;
    const z3::model Found = Query.get_model();
    for (const Term Unknown : unknownsOf(Condition))
      if (int64_t Value = 0;
          Found.eval(Translate.number(Unknown)).is_numeral_i64(Value))
        Model.set(Unknown, Value);
  }
  Answers.try_emplace(Condition, Result, Model);
  return Result;
}

std::optional<Assignment>
Solver::satisfy(Term Goal, const Assignment &Preferred, bool Thorough) {
  Assignment Values = Preferred;
  if (adjust(Values, Goal))
    return Values;
  Assignment Model;
  if (!Thorough || Goal.isFalse() || decide(Goal, Model) != Verdict::Possible)
    return std::nullopt;
  // Z3 picks extremes. Keep each preferred value that works as well.
  const std::vector<Term> Unknowns = unknownsOf(Goal);
  for (const Term Unknown : Unknowns)
    Values.set(Unknown, Model.valueOf(Unknown));
  if (!adjust(Values, Goal))
    return std::nullopt;
  for (const Term Unknown : Unknowns) {
    const int64_t Found = Values.valueOf(Unknown);
    Values.set(Unknown, Preferred.valueOf(Unknown));
    if (!Values.satisfies(Goal))
      Values.set(Unknown, Found);
  }
  return Values;
}

bool Solver::isImpossible(Term Condition) {
  if (Condition.constant())
    return Condition.isFalse();
  Assignment Values;
  if (!Condition.has(Varying) && adjust(Values, Condition))
    return false;
  return decide(Condition, Values) == Verdict::Impossible;
}

} // namespace cudatidy
