#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A state in which every thread of a block, or of a cluster, that has not ended waits at
an mbarrier, a `cuda::barrier`, a pipeline or a named barrier. The finding names who
waits, on which barrier and phase, and what is missing. Usual causes:

- a count that is not the number of arrivals;
- a wait with the wrong parity;
- `expect_tx` with other than the bytes that the copies deliver. A tensor copy
  delivers its whole box, even past the edge;
- a thread that returns, or skips a round, without arriving.

It also reports a wait that nothing keeps from being two phases late, when the parity
is the same again.

## Example

```cuda
if (threadIdx.x == 0) init(&bar, blockDim.x);
__syncthreads();
if (i >= n) return;  // Unlike __syncthreads, the barrier still counts it.
bar.arrive_and_wait();
```

## The way out

Make every phase get exactly the arrivals and bytes that it expects. A thread that
leaves early can call `arrive_and_drop`.

## What it leaves alone

- A wait with parity 1 on a fresh barrier, and last releases that nobody awaits.
- A copy that starts before its `expect_tx`.
- Without `--possible`: a late wait in a spare warp, which uses no shared memory.
- A kernel whose block is not known, whose arrivals depend on data, or that calls
  code which is not followed. A wait that blocks there is a gap.
)";

using Kind = Fault::Kind;

std::string missingText(const BarrierState &State) {
  std::string Text;
  if (State.Missing != 0)
    Text =
        formatv("{0} of its {1} arrivals never {2}", grouped(State.Missing),
                grouped(State.Expected), State.Missing == 1 ? "comes" : "come");
  if (State.Bytes == 0)
    return Text;
  return (Text.empty() ? "" : Text + ", and ") +
         (State.Bytes > 0
              ? formatv("{0} of the bytes that it expects never come",
                        grouped(State.Bytes))
                    .str()
              : formatv("it gets {0} bytes more than it expects",
                        grouped(-State.Bytes))
                    .str());
}

void reportLateWait(const KernelRun &Run, const Fault &F, Reporter &Report) {
  FindingBuilder Finding =
      reportFault(Report, Run, F,
                  formatv("{0} may miss {1} of {2}, and wait for ever: phase "
                          "{3} can end before it looks",
                          threadText(F),
                          F.State.Phase < 0 ? "the first state"
                                            : "phase " + grouped(F.State.Phase),
                          barrierText(F), grouped(F.State.Phase + 1)));
  Finding.note(
      Finding.frameOf(*F.Other).At,
      "this arrival ends that phase; let it wait for the other thread first");
}

class BarrierDeadlock : public Rule {
public:
  BarrierDeadlock()
      : Rule({.Name = "cuda-barrier-deadlock",
              .Summary = "A thread waits at a barrier for arrivals or bytes "
                         "that never come.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    const std::vector<const Fault *> Pairings = Run.faults({Kind::Ambiguous});
    if (!Pairings.empty() && llvm::all_of(Pairings, [](const Fault *F) {
          return F->Cause == Incident::Kind::LateWait;
        }))
      reportLateWait(Run, *Pairings.front(), Report);
    for (const Fault *F : firstForEachObject(Run.faults({Kind::Deadlock}))) {
      FindingBuilder Finding =
          reportFault(Report, Run, *F,
                      formatv("{0} waits for ever for phase {1} of {2}: {3}",
                              threadText(*F), grouped(F->State.Phase),
                              barrierText(*F), missingText(F->State)));
      if (F->Other)
        Finding.note(Finding.frameOf(*F->Other).At,
                     "meanwhile " + otherThreadText(*F) + " waits here");
      Finding.note(
          Finding.frameOf(*F->At).At,
          F->State.Missing == 0
              ? "expect exactly the bytes that the phase's copies deliver"
              : "check the barrier's count, the parity of each wait, and that "
                "no thread skips its arrival");
    }
  }
};

const RegisterRule<BarrierDeadlock> Registered;

} // namespace
} // namespace cudatidy
