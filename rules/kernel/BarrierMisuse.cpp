#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

- an mbarrier that a thread uses before it can know that it is initialised, or after
  `mbarrier.inval`;
- a wait at another block's mbarrier;
- more arrivals at once than the phase still expects;
- a count outside 1 to 2^20 - 1, or for a named barrier no multiple of 32 or
  not the one that other warps give;
- a named barrier's id outside 0 to 15;
- a warp that arrives at a named barrier again before that has completed;
- an arrival that may be counted for either of two phases, as when the count is too
  low or two groups share an id;
- an `expect_tx` that no arrival follows, so that its phase may have ended;
- an mbarrier that is initialised again while a thread may still wait at it;
- a wait that skips a phase, and so may pass two phases early.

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
  case Cause::Invalidated:
    return {formatv("{0} uses {1} after it is invalidated", Who, Barrier),
            "invalidate it after its last use, or initialise it again"};
  case Cause::RemoteWait:
    return {
        formatv("{0} waits at {1} of another block", Who, Barrier),
        "let the other block arrive at a barrier of this one, and wait there"};
  case Cause::EarlyArrival:
    if (!F.Other)
      return {formatv("{0} arrives at {1} for phase {2}, but phase {3} may "
                      "still be waiting for its bytes",
                      Who, Barrier, grouped(F.State.Phase),
                      grouped(F.State.Phase - 1)),
              "wait for the slot to be released before arriving"};
    return {
        formatv("{0} arrives at {1} for phase {2}, but may be counted for "
                "phase {3} in place of {4}",
                Who, Barrier, grouped(F.State.Phase),
                grouped(F.State.Phase - 1), otherThreadText(F)),
        "count every arrival of a phase, give each group its own barrier, and "
        "wait for one phase to end before arriving for the next"};
  case Cause::EarlyEnd:
    return {
        formatv(
            "{0} expects bytes at {1}, but phase {2} may have ended by then",
            Who, Barrier, grouped(F.State.Phase)),
        "arrive after expecting the bytes, and count that arrival"};
  case Cause::Renewed:
    return {
        formatv("{0} may still wait at {1} when it is initialised again", Who,
                Barrier),
        "wait for the block first, or keep the barrier and flip the parity"};
  case Cause::EarlyWait:
    return {formatv("{0} waits for phase {1} of {2}, but may pass before phase "
                    "{3} has ended, when the parity is the same",
                    Who, grouped(F.State.Phase), Barrier,
                    grouped(F.State.Phase - 1)),
            "wait for every phase in turn, or for a thread that has"};
  case Cause::CountsDiffer:
    return {
        formatv(
            "{0} gives {1} a count of {2}, but another warp has given it {3}",
            Who, Barrier, grouped(F.State.Expected), grouped(F.State.Missing)),
        "give all who meet the same count, and each group its own id"};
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

std::string otherText(const Fault &F) {
  if (F.Cause == Cause::EarlyArrival)
    return otherThreadText(F) + " arrives here";
  return F.Cause == Cause::Invalidated ? "it is invalidated here"
                                       : "it is initialised here";
}

class BarrierMisuse : public Rule {
public:
  BarrierMisuse()
      : Rule({.Name = "cuda-barrier-misuse",
              .Summary =
                  "An mbarrier or a named barrier is used against its rules.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    std::vector<const Fault *> Faults =
        Run.faults({Kind::BarrierMisuse, Kind::Ambiguous});
    llvm::erase_if(Faults,
                   [](const Fault *F) { return F->Cause == Cause::LateWait; });
    for (const Fault *F : firstForEachObject(Faults)) {
      const auto [Message, WayOut] = describe(*F);
      FindingBuilder Finding = reportFault(Report, Run, *F, Message);
      if (F->Other)
        Finding.note(Finding.frameOf(*F->Other).At, otherText(*F));
      Finding.note(Finding.frameOf(*F->At).At, WayOut);
    }
  }
};

const RegisterRule<BarrierMisuse> Registered;

} // namespace
} // namespace cudatidy
