// The device guards and the checks of PyTorch and tvm-ffi.
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

/// The index in \p Value, which is one or is a `Device`; null if it is neither.
Term deviceIndex(Evaluator &E, Term Value, QualType Type) {
  if (Type->isIntegerType())
    return Value;
  const RecordDecl *Class = Type.getNonReferenceType()->getAsRecordDecl();
  if (!Class || Class->getName() != "Device" || Class->isInvalidDecl())
    return {};
  for (const FieldDecl *Field : Class->fields())
    if (Field->getName() == "index_")
      return E.peek(
          {Value + static_cast<int64_t>(E.context().getFieldOffset(Field) / 8)},
          E.scalarOf(Field->getType()).value_or(Scalar::integer()));
  return {};
}

bool switchDevice(Evaluator &E, Call &C) {
  const Term Index =
      deviceIndex(E, C.Values[0], C.Callee->getParamDecl(0)->getType());
  E.chooseDevice(Index && Index.range().Low >= 0 ? Index : Term());
  return true;
}

/// Whatever its real layout, a guard is held as the GPU that it goes back to.
bool enterGuard(Evaluator &E, Call &C) {
  E.poke({C.This}, E.currentDevice(), Scalar::integer());
  return C.Values.empty() || switchDevice(E, C);
}

bool leaveGuard(Evaluator &E, Call &C) {
  E.chooseDevice(E.peek({C.This}, Scalar::integer()));
  return true;
}

/// tvm-ffi's comparisons return a message, as a `unique_ptr`, if they fail.
template <BinaryOperatorKind Kind> bool compare(Evaluator &E, Call &C) {
  if (!C.Destination)
    return false;
  const bool AreNumbers =
      llvm::all_of(C.Callee->parameters(), [](const ParmVarDecl *P) {
        return P->getType()
            .getNonReferenceType()
            ->isIntegralOrEnumerationType();
      });
  Term Holds = E.pool().input(Range::boolean());
  if (AreNumbers) {
    const bool Swaps = Kind == BO_GT || Kind == BO_GE;
    const Term Left = E.valueOf(C, Swaps ? 1 : 0),
               Right = E.valueOf(C, Swaps ? 0 : 1);
    if (Kind == BO_EQ || Kind == BO_NE)
      Holds = Kind == BO_EQ ? equal(Left, Right) : negation(equal(Left, Right));
    else
      Holds =
          lessOrEqual(Left + (Kind == BO_LT || Kind == BO_GT ? 1 : 0), Right);
  }
  E.poke({C.Destination},
         select(Holds, E.pool().constant(0),
                E.memory().lasting(Space::Heap).Address),
         Scalar::pointer());
  return true;
}

bool fail(Evaluator &E, Call &C) {
  E.abortIf(E.pool().truth(true), C.Site);
  return true;
}

#define GUARD(MEMBER)                                                          \
  "c10::CUDAGuard::" MEMBER " c10::OptionalCUDAGuard::" MEMBER                 \
  " c10::DeviceGuard::" MEMBER " c10::OptionalDeviceGuard::" MEMBER            \
  " c10::CUDAStreamGuard::" MEMBER " c10::OptionalCUDAStreamGuard::" MEMBER    \
  " torch::DeviceGuard::" MEMBER " tvm::CUDADeviceGuard::" MEMBER " "

constexpr auto Entries = std::to_array<SummaryEntry>({
    {GUARD("new"), 0, enterGuard},
    {GUARD("delete"), 0, leaveGuard},
    {GUARD("set_index") GUARD("set_device") GUARD("reset_device")
         GUARD("reset_stream"),
     1, switchDevice},
    {"tvm::LogCheck_EQ", 2, compare<BO_EQ>},
    {"tvm::LogCheck_NE", 2, compare<BO_NE>},
    {"tvm::LogCheck_LT", 2, compare<BO_LT>},
    {"tvm::LogCheck_LE", 2, compare<BO_LE>},
    {"tvm::LogCheck_GT", 2, compare<BO_GT>},
    {"tvm::LogCheck_GE", 2, compare<BO_GE>},
    // Its destructor throws.
    {"tvm::ErrorBuilder::new", 0, fail},
});

#undef GUARD

} // namespace

ArrayRef<SummaryEntry> frameworkSummaries() { return Entries; }

} // namespace cudatidy
