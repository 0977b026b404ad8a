#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

- an mbarrier that a thread uses before it can know that it is initialised;
- more arrivals at once than the phase still expects;
- a count outside 1 to 2^20 - 1, or for a named barrier no multiple of 32;
- a named barrier's id outside 0 to 15;
- a warp that arrives at a named barrier again before that has completed.

## Example

```cuda
__syncthreads();
if (threadIdx.x == 0) init(&bar, blockDim.x);
bar.arrive_and_wait();  // Other warps may get here first.
```

## The way out

Initialise, and then wait for the block. If other blocks use the barrier, wait for
the cluster.

## What it leaves alone

- A count of 256 in a branch of 128 threads: any warps may fill it.
- No proxy fence after `mbarrier.init`.
)";

using Kind = Fault::Kind;

using Cause = Incident::Kind;

/// The message, and the way out.
std::pair<std::string, llvm::StringRef> describe(const Fault &F) {
  const std::string Who = threadText(F), Barrier = barrierText(F);
  switch (F.Cause) {
  case Cause::NotInitialised:
    if (F.Block != F.OtherBlock)
      return {formatv("{0} uses {1} in another block, which may not have "
                      "initialised it yet",
                      Who, Barrier),
              "wait for the whole cluster after the initialisation"};
    return {
        formatv("{0} uses {1}, which may not be initialised yet", Who, Barrier),
        "initialise it first, and then wait for the block"};
  case Cause::TooManyArrivals:
    return {formatv("{0} and those beside it arrive {1} times at {2}, but "
                    "phase {3} expects {4}",
                    Who, grouped(F.State.Expected), Barrier,
                    grouped(F.State.Phase),
                    F.State.Missing == 0
                        ? "no more, and waits only for its bytes"
                        : "only " + grouped(F.State.Missing) + " more"),
            "give the barrier the count of the arrivals in a phase, and expect "
            "exactly the bytes that are delivered"};
  case Cause::BadCount:
    return {formatv("{0} gives {1} a count of {2}", Who, Barrier,
                    grouped(F.State.Expected)),
            llvm::isa<Mbarrier>(F.At)
                ? "the count must be from 1 to 1,048,575"
                : "the count must be a positive multiple of 32"};
  case Cause::BadId:
    return {formatv("{0} uses {1}, but a block has only 0 to 15", Who, Barrier),
            "share the ids out, or use mbarriers"};
  default:
    return {
        formatv(
            "the warp of {0} arrives at {1} again before that has completed",
            Who, Barrier),
        "wait for the other side first, at a second barrier"};
  }
}

class BarrierMisuse : public Rule {
public:
  BarrierMisuse()
      : Rule({.Name = "cuda-barrier-misuse",
              .Summary =
                  "An mbarrier or a named barrier is used against its rules.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Fault *F :
         firstForEachObject(Run.faults({Kind::BarrierMisuse}))) {
      const auto [Message, WayOut] = describe(*F);
      FindingBuilder Finding = reportFault(Report, Run, *F, Message);
      if (F->Other)
        Finding.note(Finding.frameOf(*F->Other).At, "it is initialised here");
      Finding.note(Finding.frameOf(*F->At).At, WayOut);
    }
  }
};

const RegisterRule<BarrierMisuse> Registered;

} // namespace
} // namespace cudatidy
