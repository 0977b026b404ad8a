#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

Two threads that access the same bytes of shared or global memory, at least one of
them writing, with no barrier between. The finding names both threads, both
accesses and the element. It covers:

- a read before the barrier that should follow the write;
- memory that is refilled, in the next round of a loop or the next call of a
  helper, while other threads still read it;
- lanes of one warp, which do not run in lockstep on sm_70 and later;
- threads of different blocks, which `__syncthreads()` does not order;
- CUB's temporary storage, wmma's loads and stores, and asynchronous copies that
  are read before a wait that covers their group;
- a stage of a ring that is refilled before it is released, and warps that named
  barriers or mbarriers do not order;
- a store that only a `.relaxed` barrier, or an arrival of the block's scope at
  another block, comes after;
- a flag, a ticket or a lock, in global or shared memory, whose signal has no fence
  or no barrier after the writes that it announces, or comes before them;
- a plain load after a spin that acquires nothing, or that another thread makes;
- a plain read of a counter that alone decides whether to add to it atomically;
- a plain update at an index from data, where there are fewer slots than threads.

## Example

```cuda
for (int k = 0; k < n; k += 16) {
  tile[threadIdx.x] = in[k + threadIdx.x];  // Others still read the last tile.
  __syncthreads();
  sum += tile[15 - threadIdx.x];
}
```

## The way out

Put `__syncthreads()` between the two accesses, or `__syncwarp()` if both threads
are always in one warp. Between blocks, use an atomic or a second kernel.

## What it leaves alone

- Atomics, and writes of one and the same value.
- Two accesses whose indices are both loaded from memory, unless a collision is
  certain, and any such index into global memory.
- Steps of one warp, if every target is older than sm_70. With no `-arch`, CUDA
  12's target is sm_52.
- A signal that is released and acquired at one address. Its values are not compared.
- A ticket, or a volatile load, with no fence after the signal is seen.
- Accesses that a chain of signals may order. That is a gap.
- Without `--possible`: a store that an equality test on data guards, and indices
  that collide only for some values of an unknown stride.
)";

using Kind = Fault::Kind;

const Access &earlierOf(const Fault &F) { return llvm::cast<Access>(*F.Other); }

/// Whether only some threads of a block come to \p E.
bool isDivergent(const Event &E) {
  for (const Loop *L = E.Inside; L; L = L->Inside)
    if (L->Continues.has(OnThread))
      return true;
  return E.Guard.has(OnThread);
}

std::string barrierAdvice(const Fault &F) {
  const Access &A = F.access();
  const bool InNextRound = A.Index < earlierOf(F).Index;
  const std::string Round =
      InNextRound ? "this is in the loop's next round: " : "";
  if (!F.BetweenWarps)
    return Round + "both threads are in one warp, so a __syncwarp() between "
                   "the two accesses would order them";
  if (isDivergent(A))
    return Round + "only some threads come here, so a barrier between the two "
                   "accesses must stand outside the branch or loop, where the "
                   "whole block arrives";
  return Round + (InNextRound ? "a __syncthreads() before it, or at the end of "
                                "the round, would order them"
                              : "a __syncthreads() before this access, and "
                                "after the other, would order them");
}

void noteWayOut(FindingBuilder &Finding, const Fault &F, bool HasRoles) {
  const Access &A = F.access();
  const Access &Earlier = earlierOf(F);
  const Place At = Finding.frameOf(A).At;
  if (Earlier.Counts && Earlier.Index > A.Index && Earlier.Offset == A.Offset)
    Finding.note(At, "test what the atomic returns instead");
  else if (F.Is == Kind::CopyNotAwaited)
    Finding.note(At, "wait for the copy, and then for the block, before this");
  else if (F.Is == Kind::NotPublished)
    Finding.note(
        At,
        "the barrier between them is relaxed, or its scope leaves out one of "
        "them: arrive with a release for both, and wait with an acquire");
  else if (HasRoles && isShared(A) && F.BetweenWarps && &A != &Earlier)
    Finding.note(At, "let the other thread arrive at a barrier after its "
                     "access, and wait for that before this one");
  else if (F.Block != F.OtherBlock)
    Finding.note(At,
                 "no barrier orders blocks: give each thread its own element, "
                 "or use an atomic or a second kernel");
  else if (&A == &Earlier || (A.At == Earlier.At && A.Via == Earlier.Via &&
                              A.Offset == Earlier.Offset))
    Finding.note(At, "give each thread its own element, let one thread write, "
                     "or use an atomic");
  else
    Finding.note(placeBetween(A, Earlier), barrierAdvice(F));
}

llvm::StringRef whatIsMissing(HandOver::Kind Flaw) {
  switch (Flaw) {
  case HandOver::NoFence:
    return "this signal does not order them: it needs a __threadfence(), "
           "or a release whose scope holds both threads, after the write";
  case HandOver::NoBarrier:
    return "this signal does not order them: another thread gives "
           "it, so the block needs a barrier after the write";
  case HandOver::NoGroupWait:
    return "this signal does not order them: it needs "
           "cp.async.bulk.wait_group, without .read, after the store";
  case HandOver::TooEarly:
    return "this signal does not order them: it is given before the write";
  case HandOver::NotPassedOn:
    return "this wait does not order them: another thread makes it, so the "
           "block needs a barrier after it";
  default:
    return "this wait does not order them: it needs a __threadfence() after "
           "it, "
           "or an acquire whose scope holds both threads";
  }
}

void reportRace(const KernelRun &Run, const Fault &F, Reporter &Report) {
  const Access &A = F.access();
  const Access &Earlier = earlierOf(F);
  const std::string Other = otherThreadText(F);
  const std::string Does =
      formatv("{0} {1} {2}", threadText(F), verbOf(A), elementText(A, F.Value));
  FindingBuilder Finding = reportConflict(
      Report, Run, F,
      F.Is == Kind::CopyNotAwaited
          ? formatv("{0} before the asynchronous copy that {1} started {2} it "
                    "is waited for",
                    Does, Other, Earlier.writes() ? "into" : "from")
                .str()
          : formatv("{0} while {1} {2} it, with nothing to order them", Does,
                    Other, verbOf(Earlier))
                .str(),
      formatv("{0} {1} it here", Other, verbOf(Earlier)));
  if (F.Release.Signal)
    Finding.note(Finding.frameOf(*F.Release.Signal).At,
                 whatIsMissing(F.Release.Is));
  else
    noteWayOut(Finding, F, Run.Shape.IsConcurrent);
}

/// Whether the barrier that would order \p F would order \p Reported as well.
bool sharesCause(const Fault &F, const Fault &Reported) {
  if (&F.target()->bytes() == &Reported.target()->bytes() &&
      (isGlobal(F.access()) || F.At->At == Reported.At->At ||
       F.Other->At == Reported.Other->At || F.At->At == Reported.Other->At))
    return true;
  return isShared(F.access()) && isShared(Reported.access()) &&
         F.Interval == Reported.Interval;
}

class DataRace : public Rule {
public:
  DataRace()
      : Rule({.Name = "cuda-data-race",
              .Summary = "Two threads reach the same memory, one writing, with "
                         "nothing to order them.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    std::vector<const Fault *> Reported;
    for (const Fault *F :
         Run.faults({Kind::Race, Kind::CopyNotAwaited, Kind::NotPublished})) {
      if (llvm::any_of(Reported,
                       [&](const Fault *Old) { return sharesCause(*F, *Old); }))
        continue;
      Reported.push_back(F);
      reportRace(Run, *F, Report);
    }
    for (const Fault *F : firstForEachObject(Run.faults({Kind::Collision})))
      reportFault(
          Report, Run, *F,
          formatv("at least {0} threads update the {1} slots of {2} with a "
                  "plain read and write, so some updates are lost",
                  grouped(F->Value), grouped(F->Limit), F->target()->quoted()))
          .note(F->At->At, "use an atomic, such as atomicAdd");
  }
};

const RegisterRule<DataRace> Registered;

} // namespace
} // namespace cudatidy
