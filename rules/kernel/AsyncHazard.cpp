#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A bulk copy, a tensor copy or a wgmma lasts until some thread observes its end. An
ordinary barrier does not end it. The rule reports:

- shared memory that is read before the mbarrier phase of its copy or `st.async` is
  awaited, or after a phase that expected too few bytes and so ended early;
- the source of a bulk store, or an operand of a wgmma, that is overwritten before
  a `wait_group` covers it;
- an accumulator that is used, or an operand in registers that is overwritten,
  before `wgmma.wait_group` covers it;
- a wgmma with no `wgmma.fence` before it, or none since a store to its registers;
- an ordinary store, and then a bulk copy or a wgmma on the same bytes, with no
  `fence.proxy.async` between them.

## Example

```cuda
wgmma(acc, a[stage], b[stage]);
wgmma_commit();
arrive(&empty[stage]);  // The producer may refill what is still being read.
wgmma_wait<0>();
```

## The way out

The last note names the wait or the fence that is missing.

## What it leaves alone

- A chain of wgmmas into one accumulator.
- A proxy fence in the writer's warp, or in any thread that has waited for the writer.
- Without `--possible`: a missing proxy fence after an ordinary read or a `cp.async`.
- An early read after `cp.async`, which is cuda-data-race's.
- A tensor copy whose map is made out of sight. That is a gap.
)";

using Kind = Fault::Kind;

llvm::StringRef operationOf(const Access &A) {
  if (A.Async == Queue::Mma)
    return "wgmma";
  return A.Async == Queue::Transaction ? "bulk load" : "bulk store";
}

llvm::StringRef wayOutOf(const Access &Pending) {
  switch (Pending.Async) {
  case Queue::Mma:
    return "a wgmma.wait_group that covers it must come first, and before any "
           "arrival that gives the memory up";
  case Queue::Transaction:
    return "wait first for the phase of the mbarrier that the copy signals, "
           "with all of its bytes expected";
  default:
    return "the thread that started it must commit it, and a "
           "cp.async.bulk.wait_group that covers it must come first";
  }
}

void reportHazard(const KernelRun &Run, const Fault &F, Reporter &Report) {
  const Access &A = F.access();
  const auto &Earlier = llvm::cast<Access>(*F.Other);
  const std::string Element =
      A.Target->Accumulates
          ? (Earlier.writes() ? "the accumulator " : "the operand ") +
                A.Target->quoted()
          : elementText(A, F.Value);
  const std::string Actor =
      A.usesAsyncProxy()
          ? formatv("the {0} of {1}", operationOf(A), threadText(F))
          : threadText(F);
  const std::string Does = formatv("{0} {1} {2}", Actor, verbOf(A), Element);
  const bool IsFence = F.Is == Kind::NoProxyFence;
  FindingBuilder Finding = reportConflict(
      Report, Run, F,
      IsFence ? formatv("{0} after {1} {2} it, with no proxy fence between",
                        Does, otherThreadText(F), verbOf(Earlier))
                    .str()
              : formatv("{0} while the {1} of {2} may still be {3} it", Does,
                        operationOf(Earlier), otherThreadText(F),
                        Earlier.writes() ? "writing" : "reading")
                    .str(),
      IsFence
          ? formatv("{0} {1} it here", otherThreadText(F), verbOf(Earlier))
                .str()
          : formatv("that {0} is started here", operationOf(Earlier)).str());
  Finding.note(Finding.frameOf(IsFence ? Earlier : A).At,
               IsFence
                   ? "put fence.proxy.async after this, and before the barrier"
                   : wayOutOf(Earlier));
}

void reportRegisters(const KernelRun &Run, const Fault &F, Reporter &Report) {
  FindingBuilder Finding =
      reportFault(Report, Run, F,
                  formatv("the wgmma of {0} uses {1} with no wgmma.fence {2}",
                          threadText(F), F.target()->quoted(),
                          F.Other ? "since it was written" : "before it"));
  if (F.Other)
    Finding.note(Finding.frameOf(*F.Other).At, "it is written here");
  Finding.note(
      Finding.frameOf(*F.At).At,
      "put wgmma.fence before this, and after the last store to its registers");
}

class AsyncHazard : public Rule {
public:
  AsyncHazard()
      : Rule({.Name = "cuda-async-hazard",
              .Summary = "Memory is used while a bulk copy or a wgmma may "
                         "still be using it.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    if (const auto Unfenced = Run.faults({Kind::NoRegisterFence});
        !Unfenced.empty())
      reportRegisters(Run, *Unfenced.front(), Report);
    // One missing wait or fence shows at every operand.
    for (const Kind Is : {Kind::InFlight, Kind::NoProxyFence}) {
      llvm::SmallDenseSet<Queue> Seen;
      for (const Fault *F : Run.faults({Is}))
        if (Seen.insert(
                    llvm::cast<Access>(Is == Kind::InFlight ? F->Other : F->At)
                        ->Async)
                .second)
          reportHazard(Run, *F, Report);
    }
  }
};

const RegisterRule<AsyncHazard> Registered;

} // namespace
} // namespace cudatidy
