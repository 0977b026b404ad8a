// Calls of `constexpr` functions that take and return only numbers. A library
// of layouts makes millions, mostly on types that hold nothing, so each is
// evaluated at most once for equal arguments.
#include "evaluator/Evaluator.h"

using namespace clang;

namespace cudatidy {
namespace {

QualType resultTypeOf(const FunctionDecl &Function) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function);
  return Constructor ? Constructor->getFunctionObjectParameterType()
                     : Function.getReturnType();
}

} // namespace

/// The numbers that \p C is given; none if it is given anything else, or could
/// change them.
std::optional<std::vector<Term>>
Evaluator::numbersGiven(const FunctionDecl &Definition, const Call &C) {
  std::vector<Term> Numbers;
  auto Add = [&](QualType Type, Term Value) {
    const QualType Whole = Type.getNonReferenceType();
    const Substance Is = Leaves.substanceOf(typeRef(Whole));
    if (Is != Substance::Numbers)
      return Is == Substance::Nothing;
    if (!Type->isReferenceType() && scalarOf(Type)) {
      Numbers.push_back(Value);
      return true;
    }
    // Reading any other memory is an event.
    const Object *Holder = soleObject(Value);
    if (!Holder || (Holder->Where != Space::Local && !Holder->isPageable()) ||
        (Type->isLValueReferenceType() && !Whole.isConstQualified()))
      return false;
    for (const Leaf &L : leavesOf(Whole))
      Numbers.push_back(peek({Value + L.Offset}, L.Type));
    return true;
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(&Definition);
  if (Method && Method->isImplicitObjectMemberFunction() &&
      !isa<CXXConstructorDecl>(Method) &&
      (!C.This ||
       !Add(Method->getFunctionObjectParameterReferenceType(), C.This)))
    return std::nullopt;
  if (C.Values.size() != Definition.getNumParams())
    return std::nullopt;
  for (const auto [Parameter, Value] :
       llvm::zip(Definition.parameters(), C.Values))
    if (!Add(Parameter->getType(), Value))
      return std::nullopt;
  return Numbers;
}

Evaluator::Ending Evaluator::enterOrRecall(const FunctionDecl &Definition,
                                           Call &C) {
  const QualType Type = resultTypeOf(Definition);
  const bool IsScalar = scalarOf(Type).has_value();
  const Term Home =
      isa<CXXConstructorDecl>(Definition) ? C.This : C.Destination;
  if (!Definition.isConstexpr() || Type->isVoidType() || (!IsScalar && !Home) ||
      side().Broken.contains(&Definition) ||
      Leaves.substanceOf(typeRef(Type)) == Substance::More)
    return enter(Definition, C);
  std::optional<std::vector<Term>> Given = numbersGiven(Definition, C);
  if (!Given)
    return enter(Definition, C);
  const llvm::ArrayRef<Leaf> Parts = leavesOf(Type);
  if (Parts.empty())
    return Ending::Whole;

  // What is known on this path may settle a test of an unknown.
  std::vector<const void *> Key = {&Definition};
  for (const Term Number : *Given)
    Key.push_back(Number.node());
  const bool Closed =
      llvm::all_of(*Given, [](Term T) { return T.is(Op::Const); });
  if (!Closed)
    llvm::append_values(Key, Guard.node(), Facts.node());
  if (const auto Known = PureResults.find(Key); Known != PureResults.end()) {
    C.Result = IsScalar ? Known->second.front() : C.Destination;
    for (const auto [L, Value] : llvm::zip(Parts, Known->second))
      if (!IsScalar)
        poke({Home + L.Offset}, Value, L.Type);
    return Ending::Whole;
  }

  const Trace::Mark Before = trace().mark();
  const std::pair Path(Guard, Facts);
  const unsigned FirstSerial = Heap.nextSerial();
  const size_t JournalSize = Heap.journal().size();
  const unsigned GlobalReads = VariableGlobalsNamed;
  const Ending End = enter(Definition, C);
  const bool ChangedOnlyItsOwn = llvm::all_of(
      Heap.journal().drop_front(std::min(JournalSize, Heap.journal().size())),
      [&](const Memory::Change &Made) {
        return Made.Target->Serial >= FirstSerial ||
               (Home && Made.Target == soleObject(Home));
      });
  if (End != Ending::Whole || trace().mark() != Before || !ChangedOnlyItsOwn ||
      Path != std::pair(Guard, Facts) || GlobalReads != VariableGlobalsNamed)
    return End;
  std::vector<Term> Results;
  for (const Leaf &L : Parts)
    Results.push_back(IsScalar ? C.Result : peek({Home + L.Offset}, L.Type));
  if (!Closed || llvm::all_of(Results, [](Term T) { return T.is(Op::Const); }))
    PureResults.try_emplace(std::move(Key), std::move(Results));
  return End;
}

} // namespace cudatidy
