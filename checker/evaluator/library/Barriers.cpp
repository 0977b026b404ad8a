// `cuda::barrier`, and the primitives that take an mbarrier.
#include "evaluator/Primitives.h"
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

using Operation = Mbarrier::Operation;

/// A call on a barrier, as a member or with the barrier first.
class BarrierCall {
public:
  BarrierCall(Evaluator &E, const Call &C)
      : Emit(E, C.Site), Address(C.This ? C.This : C.Values[0]), E(E), C(C) {}

  /// Argument \p Index after the barrier, or else 1.
  Term argument(size_t Index) {
    Index += C.This ? 0 : 1;
    return Index < C.Values.size() ? E.valueOf(C, Index) : E.pool().constant(1);
  }

  Primitives Emit;
  const Term Address;

private:
  Evaluator &E;
  const Call &C;
};

/// Any other is made of atomics, and one with a completion function runs code.
bool isMbarrier(const Call &C) {
  const Object *Holder = soleObject(C.This ? C.This : C.Values[0]);
  const auto *Class = C.This ? dyn_cast<ClassTemplateSpecializationDecl>(
                                   C.Callee->getDeclContext())
                             : instanceOf(C.Callee->getParamDecl(0)->getType());
  const CXXRecordDecl *Completion = Class ? Class->getTemplateArgs()
                                                .asArray()
                                                .back()
                                                .getAsType()
                                                ->getAsCXXRecordDecl()
                                          : nullptr;
  return Holder && Holder->Where == Space::Shared &&
         (!Class || (Completion && !Place::of(*Completion).isUserCode()));
}

template <Term (*Does)(BarrierCall &)> bool onBarrier(Evaluator &E, Call &C) {
  if (!E.onDevice() || !isMbarrier(C))
    return false;
  BarrierCall On(E, C);
  C.Result = Does(On);
  return true;
}

template <Operation Does> Term change(BarrierCall &On) {
  On.Emit.mbarrier(Does, On.Address, On.argument(0));
  return On.Address;
}

template <bool Drops> Term arrive(BarrierCall &On) {
  return On.Emit.arrive(On.Address, On.argument(0), Drops);
}

Term arriveWithBytes(BarrierCall &On) {
  On.Emit.mbarrier(Operation::Expect, On.Address, On.argument(1));
  return arrive<false>(On);
}

template <Operation Does, bool Blocks> Term wait(BarrierCall &On) {
  return On.Emit.test(Does, On.Address, On.argument(0), Blocks);
}

Term arriveAndWait(BarrierCall &On) {
  return On.Emit.test(Operation::WaitPhase, On.Address, arrive<false>(On),
                      /*Blocks=*/true);
}

Term handle(BarrierCall &On) { return On.Address; }

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"cuda::init __mbarrier_init", 2, onBarrier<change<Operation::Init>>},
    {"cuda::barrier::new", 1, onBarrier<change<Operation::Init>>},
    {"cuda::barrier::arrive __mbarrier_arrive", 0, onBarrier<arrive<false>>},
    {"cuda::barrier::arrive_and_drop __mbarrier_arrive_and_drop", 0,
     onBarrier<arrive<true>>},
    {"cuda::barrier::arrive_and_wait", 0, onBarrier<arriveAndWait>},
    {"cuda::barrier::wait", 1, onBarrier<wait<Operation::WaitPhase, true>>},
    {"cuda::barrier::wait_parity", 1,
     onBarrier<wait<Operation::WaitParity, true>>},
    {"cuda::barrier::try_wait_for cuda::barrier::try_wait_until "
     "__mbarrier_test_wait __mbarrier_try_wait",
     1, onBarrier<wait<Operation::WaitPhase, false>>},
    {"cuda::barrier::try_wait_parity_for cuda::barrier::try_wait_parity_until "
     "__mbarrier_test_wait_parity __mbarrier_try_wait_parity",
     1, onBarrier<wait<Operation::WaitParity, false>>},
    {"cuda::barrier_arrive_tx", 3, onBarrier<arriveWithBytes>},
    {"cuda::barrier_expect_tx", 2, onBarrier<change<Operation::Expect>>},
    {"cuda::barrier_native_handle cuda::barrier::delete", 0, onBarrier<handle>},
    {"__mbarrier_inval", 1, onBarrier<change<Operation::Invalidate>>},
});

} // namespace

llvm::ArrayRef<SummaryEntry> barrierSummaries() { return Entries; }

} // namespace cudatidy
