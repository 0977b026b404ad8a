#include "Registry.h"
#include "execution/StreamOrder.h"
#include "support/HostNotes.h"
#include "support/evidence/Evidence.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

Launches, library calls, graphs and most copies return before they are done. The
rule reports:

- the host reading managed or pinned memory that such work writes, or a variable
  that a callback writes;
- the host overwriting memory that such work reads, in a loop's next round too;
- work on one stream, or a node of a graph, that uses what another writes, with no
  event or edge between;
- two such pieces of work that store different values in the same place;
- a dependent launch that uses what the kernel before it writes, before its
  `cudaGridDependencySynchronize`;
- `cudaEventElapsedTime` on an event that has not been waited for.

[Streams, graphs and GPUs](../platform.md) lists what each call waits for. A fill,
or a copy to the device, may return early even without `Async`; that is a warning.

## Example

```cuda
cudaMallocManaged(&sum, sizeof(float));
total<<<blocks, 256>>>(x, n, sum);
printf("%f\n", *sum);
```

## The way out

Call `cudaStreamSynchronize`, `cudaEventSynchronize` or `cudaDeviceSynchronize`
first. Between streams, record an event on one and call `cudaStreamWaitEvent` on
the other.

## What it leaves alone

- Work that the default stream, a blocking copy or a waited event puts in order.
- Different parts of one buffer, and memory that a kernel updates with `_system`
  atomics, or polls with volatile loads.
- Anything after a call whose body is out of sight, since that may wait.
)";

llvm::StringRef verbOf(const Use &U) { return U.Writes ? "writes" : "reads"; }

/// Whether \p E is a copy or a fill whose name has no `Async`.
bool isBlockingCall(const Event &E) {
  const auto *Moved = llvm::dyn_cast<Copy>(&E);
  const auto *Set = llvm::dyn_cast<Fill>(&E);
  return (Moved && !Moved->Async) || (Set && !Set->Async);
}

FindingBuilder reportHazard(const Hazard &H, const Witness &Found,
                            Reporter &Report) {
  const Event &Next = *H.Next.By;
  const Event &Pending = *H.Pending.By;
  if (llvm::isa<Wait>(Next)) {
    return reportAt(Report, Next, Found,
                    "the time of " + H.Next.Of->quoted() +
                        " is read before the event is waited for")
        .note(Pending.At, "it is recorded here")
        .note(Next.At, "call cudaEventSynchronize on it first");
  }
  if (const auto *Site = llvm::dyn_cast<Launch>(&Next);
      Site && Site->Overlaps && Site->Stream == streamOf(Pending)) {
    FindingBuilder Finding = reportAt(
        Report, Next, Found,
        formatv("{0} {1} {2} before it waits for {3}, which it overlaps and "
                "which may still be {4} it",
                actorOf(Next), verbOf(H.Next), H.Next.Of->quoted(),
                actorOf(Pending), H.Pending.Writes ? "writing" : "reading"));
    Finding.note(Pending.At, "that kernel is launched here");
    noteKernelUse(Finding, H.Next);
    return Finding.note(H.Next.InKernel->At,
                        "call cudaGridDependencySynchronize before this");
  }
  const bool OnHost = llvm::isa<Access>(Next);
  const Place At = OnHost ? placeBetween(Next, Pending) : Next.At;
  FindingBuilder Finding = Report.report(
      levelOf(Found.sure()), At,
      formatv("{0} {1} {2} while {3}{4} may still be {5} it", actorOf(Next),
              verbOf(H.Next), H.Next.Of->quoted(), actorOf(Pending),
              OnHost ? "" : ", on another stream,",
              H.Pending.Writes ? "writing" : "reading"));
  if (At != Next.At)
    Finding.note(Next.At, "it does so here");
  noteWitness(Finding, Next, Found, {});
  Finding.note(Pending.At,
               H.InNextRound ? "that work is started here, in the round before"
                             : "that work is started here");
  if (H.InGraph)
    Finding.note(H.InGraph->At, "it runs in the graph that is launched here");
  else if (isBlockingCall(Pending))
    Finding.note(Pending.At,
                 actorOf(Pending) +
                     " may return before the device's memory is written");
  if (H.Misplaced)
    Finding.note(H.Misplaced->At,
                 "this waits only for the current GPU, which is another");
  noteKernelUse(Finding, H.Pending);
  noteOrigin(Finding, *H.Next.Of);
  return Finding.note(
      At,
      OnHost ? "wait first, with cudaStreamSynchronize or cudaDeviceSynchronize"
             : "record an event after that work, and have this stream "
               "wait for it with cudaStreamWaitEvent");
}

class MissingSync : public Rule {
public:
  MissingSync()
      : Rule({.Name = "cuda-missing-sync",
              .Summary =
                  "Memory is used before the stream work on it is waited for.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    llvm::DenseSet<const void *> Reported;
    const StreamHazards Streams = hazardsOf(Run);
    for (const Gap &Hides : Streams.Gaps)
      Report.gap(Hides);
    for (const Hazard &H : Streams.Hazards) {
      if (isOfLifetime(H) || Reported.contains(H.Next.Of) ||
          Reported.contains(H.Pending.By) || Reported.contains(H.Next.By))
        continue;
      std::optional<Witness> Found = witnessOf(Run, H);
      if (!Found)
        continue;
      if (Found->sure() != Certainty::Possible)
        Reported.insert_range(
            std::array<const void *, 3>{H.Next.Of, H.Pending.By, H.Next.By});
      // The window is short, and a small copy has none.
      if (isBlockingCall(*H.Pending.By))
        Found->assume(Assumption::Timing);
      FindingBuilder Finding = reportHazard(H, *Found, Report);
      Finding.show([&] { return evidenceOf(Run, H, Finding); });
    }
  }
};

const RegisterRule<MissingSync> Registered;

} // namespace
} // namespace cudatidy
