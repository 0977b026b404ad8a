// The C library's memory functions, and the compiler's built-in ones.
#include "evaluator/library/Summaries.h"
#include "trace/Opaque.h"

using namespace clang;

namespace cudatidy {
namespace {

bool allocate(Evaluator &E, Call &C) {
  if (E.onDevice())
    return false;
  const Term Bytes =
      nameOf(C) == "calloc" ? C.Values[0] * C.Values.back() : C.Values.back();
  Allocation &Event = allocateObject(E, C, Space::Heap, Family::Malloc, Bytes);
  Event.Count = byteCount(E, C, C.Values.size() - 1);
  Object &Made = *Event.Made;
  Made.Held.Elsewhere = Contents::Rest::Unknown;
  C.Result = Made.Address;
  return true;
}

bool release(Evaluator &E, Call &C) {
  if (!E.onDevice()) {
    auto &Event = emitApi<Release>(E, C);
    Event.Pointer = C.Values[0];
    Event.By = Family::Malloc;
  }
  return true;
}

/// An access whose length is not a constant stands as its first byte.
void touch(Evaluator &E, const Call &C, size_t Index, Access::Mode How,
           Term Value = {}) {
  const std::optional<int64_t> Bytes = C.Values[2].constant();
  if (Bytes > 0)
    for (Access *A : accessBytes(E, C, C.Values[Index], *Bytes, How))
      A->Value = Value;
  else if (!Bytes && !E.onDevice())
    accessBytes(E, C, C.Values[Index], 1, How);
  else if (!Bytes && How == Access::Mode::Write)
    accessBytes(E, C, C.Values[Index], 1, Access::Mode::Opaque);
}

bool copy(Evaluator &E, Call &C) {
  touch(E, C, 1, Access::Mode::Read);
  // Two threads put the same bytes in a place if they copy from as far away.
  const Object *From = soleObject(C.Values[1]);
  touch(E, C, 0, Access::Mode::Write,
        E.onDevice() && From && From->Where != Space::Local
            ? applied("copied", C.Values[0] - C.Values[1])
            : Term());
  E.memory().copy(C.Values[0], C.Values[1], C.Values[2], E.guard());
  C.Result = C.Values[0];
  return true;
}

bool fill(Evaluator &E, Call &C) {
  touch(E, C, 0, Access::Mode::Write);
  E.forget(C.Values[0], C.Values[2]);
  C.Result = C.Values[0];
  return true;
}

bool compare(Evaluator &E, Call &C) {
  touch(E, C, 0, Access::Mode::Read);
  touch(E, C, 1, Access::Mode::Read);
  return true;
}

/// Records that the call starts on the range at its first argument, and with
/// \p Output on that at its third. It is opaque otherwise.
template <Access::Mode How, bool Output = false>
bool traverse(Evaluator &E, Call &C) {
  auto IsPointer = [&](size_t Index) {
    return C.Callee->getParamDecl(Index)->getType()->isObjectPointerType();
  };
  if (!E.onDevice() && IsPointer(0))
    accessBytes(E, C, C.Values[0], 1, How);
  if (Output && !E.onDevice() && IsPointer(2) && C.Callee->getNumParams() <= 4)
    accessBytes(E, C, C.Values[2], 1, Access::Mode::Write);
  return false;
}

bool print(Evaluator &E, Call & /*C*/) {
  E.notePrint();
  return true;
}

/// Writing to a stream changes nothing that the model follows.
bool insert(Evaluator &E, Call &C) {
  C.Result = C.This ? C.This : C.Values[0];
  return C.ResultType->isReferenceType() && print(E, C);
}

bool firstArgument(Evaluator & /*E*/, Call &C) {
  C.Result = C.Values[0];
  return true;
}

bool assume(Evaluator &E, Call &C) {
  E.abortIf(equal(C.Values[0], 0), C.Site);
  return true;
}

bool stop(Evaluator &E, Call &C) {
  E.abortIf(E.pool().truth(true), C.Site);
  return true;
}

bool notConstant(Evaluator &E, Call &C) {
  C.Result = E.pool().truth(false);
  return true;
}

/// `==` or `!=` between two `typeid` expressions whose types are static.
bool compareTypes(Evaluator &E, Call &C) {
  SmallVector<QualType, 2> Types;
  for (const Expr *Side : {C.ThisArgument, C.Arguments[0]})
    if (const auto *Asked = dyn_cast_if_present<CXXTypeidExpr>(
            Side ? Side->IgnoreParenImpCasts() : nullptr);
        Asked && !Asked->isPotentiallyEvaluated())
      Types.push_back(Asked->isTypeOperand()
                          ? Asked->getTypeOperand(E.context())
                          : Asked->getExprOperand()->getType());
  if (Types.size() != 2)
    return false;
  C.Result =
      E.pool().truth(ASTContext::hasSameUnqualifiedType(Types[0], Types[1]) ==
                     (C.Callee->getOverloadedOperator() == OO_EqualEqual));
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"malloc calloc aligned_alloc", 1, allocate},
    {"std::type_info::operator== std::type_info::operator!=", 1, compareTypes},
    {"free", 1, release},
    {"memcpy memmove", 3, copy},
    {"memset", 3, fill},
    {"memcmp", 3, compare},
    {"std::accumulate std::reduce std::inner_product std::count std::count_if "
     "std::equal "
     "std::find std::find_if std::for_each std::max_element std::min_element "
     "std::all_of "
     "std::any_of std::is_sorted fwrite strlen",
     1, traverse<Access::Mode::Read>},
    {"std::fill std::fill_n std::generate std::iota std::sort std::reverse "
     "std::shuffle "
     "fread fgets qsort strcpy",
     1, traverse<Access::Mode::Write>},
    {"std::copy std::copy_n std::transform std::partial_sum", 3,
     traverse<Access::Mode::Read, /*Output=*/true>},
    {"printf fprintf puts fputs perror", 0, print},
    {"std::operator<< std::basic_ostream::operator<<", 1, insert},
    {"fflush __nanosleep prefetch __isShared __isGlobal __isConstant __isLocal",
     0, noEffect},
    {"expect assume_aligned launder forward addressof __addressof as_const", 1,
     firstArgument},
    {"move", 1,
     [](Evaluator &E, Call &C) {
       return C.Values.size() == 1 && firstArgument(E, C);
     }},
    {"assume __assume", 1, assume},
    {"__assert_fail __assertfail __trap trap unreachable", 0, stop},
    {"is_constant_evaluated __is_constant_evaluated", 0, notConstant},
});

} // namespace

llvm::ArrayRef<SummaryEntry> cLibrarySummaries() { return Entries; }

} // namespace cudatidy
