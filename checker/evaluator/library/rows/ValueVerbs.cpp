// The verbs that compute, assume and demand.
#include "evaluator/library/Summaries.h"
#include "evaluator/library/rows/RowCall.h"
#include "frontend/CudaDecls.h"

using namespace clang;

namespace cudatidy {
namespace {

using Relation = Requirement::Relation;

template <Term (*Operation)(Term, Term)> RowValue combine(RowCall &R, Given A) {
  const Term First = R.read(A[0]);
  const Term Second = R.read(A[1]);
  return {First && Second ? Operation(First, Second) : Term()};
}

RowValue truth(const RowCall &R, bool Value) {
  return {R.E.pool().truth(Value)};
}

/// With \p Sure, whether a condition is known to hold; else whether it may.
template <bool Sure> RowValue decide(RowCall &R, Given A) {
  const Term Value = R.read(A[0]);
  const Term Holds =
      Value ? assuming(nonZero(Value), both(R.E.guard(), R.E.facts())) : Value;
  return truth(R, Holds && Holds.constant() ? Holds.isTrue() : !Sure);
}

/// An entry of 0 is one that is not known.
RowValue pick(RowCall &R, Given A) {
  const int64_t Index = R.constant(A[0]).value_or(-1);
  return Index < 0 || R.constant(A[Index + 1]) == 0 ? RowValue() : A[Index + 1];
}

RowValue between(RowCall &R, Given A) {
  const std::optional<int64_t> Low = R.constant(A[0]);
  const std::optional<int64_t> High = R.constant(A[1]);
  return {Low && High > Low ? R.E.pool().input({*Low, *High}) : Term()};
}

RowValue sizeOf(RowCall &R, Given A) {
  const TypeRef Element = R.elementOf(A[0]);
  return {Element ? R.E.pool().constant(Element.bytes()) : Term()};
}

/// How far a pointer is into an object, which is taken to be well aligned.
RowValue offsetOf(RowCall &R, Given A) {
  const Term Pointer = R.read(A[0]);
  const Object *Whole = Pointer ? soleObject(Pointer) : nullptr;
  return {.Number = Whole ? Pointer - Whole->Address : Term(),
          .Text = A[0].Text};
}

/// The kernel of this unit that a module would have under the name given.
RowValue kernelNamed(RowCall &R, Given A) {
  const auto *Name = dyn_cast_if_present<StringLiteral>(
      A[0].Argument ? A[0].Argument->IgnoreParenImpCasts() : nullptr);
  if (Name && Name->isOrdinary())
    for (const NamedDecl *Found :
         R.E.context().getTranslationUnitDecl()->lookup(
             &R.E.context().Idents.get(Name->getString())))
      if (const auto *Kernel = dyn_cast<FunctionDecl>(Found);
          Kernel && Kernel->isExternC() &&
          executionOf(*Kernel) == Execution::Kernel)
        return {R.E.code(*Kernel, R.C.Site)};
  return {R.E.memory().unknown(Scalar::pointer())};
}

template <Relation Is> void require(RowCall &R, Given A) {
  const Requirement Made = {
      A[0].Text,
      Is,
      R.read(A[0]),
      Is == Relation::Holds ? R.E.pool().constant(0) : R.read(A[1]),
      R.when(),
      A[Is == Relation::Holds ? 1 : 2].Text};
  if (Made.Value && Made.Bound &&
      !isBroken(Is, Made.Value, Made.Bound).isFalse())
    R.Work.Requirements.push_back(Made);
}

void assume(RowCall &R, Given A) {
  if (const Term Value = R.read(A[0]))
    R.E.abortIf(equal(Value, 0), R.C.Site);
}

constexpr auto Verbs = std::to_array<Verb>({
    {"min", 2, combine<minimum>},
    {"max", 2, combine<maximum>},
    {"surely", 1, decide</*Sure=*/true>},
    {"maybe", 1, decide</*Sure=*/false>},
    {"given", 1, [](RowCall &R, Given A) { return truth(R, bool(A[0])); }},
    {"known", 1,
     [](RowCall &R, Given A) {
       return truth(R, R.constant(A[0]).has_value());
     }},
    {"unknown", 0,
     [](RowCall &R, Given) { return RowValue{R.E.pool().result({})}; }},
    {"between", 2, between},
    {"pick", 2, pick},
    {"elementBytes", 1, sizeOf},
    {"offsetOf", 1, offsetOf},
    {"kernelNamed", 1, kernelNamed},
    {"returns", 1, [](RowCall &R, Given A) { return R.Returned = A[0]; }},
    {"assumes", 1, statement<assume>},
    {"atLeast", 3, statement<require<Relation::AtLeast>>},
    {"atMost", 3, statement<require<Relation::AtMost>>},
    {"equals", 3, statement<require<Relation::Equal>>},
    {"multipleOf", 3, statement<require<Relation::Multiple>>},
    {"requires", 2, statement<require<Relation::Holds>>},
});

} // namespace

ArrayRef<Verb> valueVerbs() { return Verbs; }

} // namespace cudatidy
