#include "Registry.h"
#include "execution/Graphs.h"
#include "logic/Rewrite.h"
#include "support/HostNotes.h"
#include "trace/Rounds.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

While a stream is captured, its work is recorded and does not run. The rule reports:

- a wait by the host for that stream, for an event of it, or for its GPU;
- an allocation, a release or any other wait, unless the mode is relaxed;
- work on the legacy default stream, such as `cudaMemcpy`, while a blocking stream
  is captured;
- a wait by the stream for an event that was recorded outside the capture, and a
  later wait for, or timing of, one that was recorded inside it;
- as a warning, work on another stream that reads what a captured node is to write;
- a capture that begins on the legacy stream or twice, that is never ended, or that
  ends on another stream or before a forked stream has joined it;
- a graph that is launched after the memory of one of its nodes is gone.

## Example

```cuda
cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
cudaMalloc(&scratch, bytes);  // Fails, and spoils the capture.
step<<<blocks, 256, 0, stream>>>(state, scratch);
cudaStreamEndCapture(stream, &graph);
```

## The way out

Allocate before the capture, or with `cudaMallocAsync` on its stream. Wait after the
graph's launch. A graph keeps addresses and not contents, so its buffers must outlive
its last launch.

## What it leaves alone

- A call under a test of `cudaStreamIsCapturing`.
- A capture that code out of sight may end or join.
)";

using Kind = CaptureFault::Kind;

struct Wording {
  Kind Is;
  /// `{0}` is the call, and `{1}` the other work.
  const char *Message;
  llvm::StringRef OfOther, WayOut;
};

constexpr auto Wordings = std::to_array<Wording>({
    {Kind::Unsafe, "{0} is not allowed while a stream is being captured", "",
     "move it out of the capture; cudaMallocAsync and cudaFreeAsync on the "
     "captured stream may stay"},
    {Kind::WaitsForWork, "{0} waits for work that is only being captured", "",
     "wait after the graph's launch instead"},
    {Kind::LegacyStream,
     "{0} uses the legacy default stream, which cannot take part in the "
     "capture",
     "", "put it on the captured stream, or move it out of the capture"},
    {Kind::OutsideEvent,
     "{0} has a captured stream wait for an event from outside the capture",
     "the event is recorded here",
     "wait before the capture begins, or pass cudaEventWaitExternal"},
    {Kind::CapturedEvent,
     "{0} is given an event that was last recorded in a capture, which the "
     "graph's runs do not mark",
     "the event is recorded here",
     "record it around the graph's launch, or with cudaEventRecordExternal"},
    {Kind::RunsAhead,
     "{0} is not captured, so it runs now, but it reads what {1} is to write "
     "in the graph",
     "that work is captured here", "put it on the captured stream"},
    {Kind::BeginsOnLegacy, "{0} cannot capture the legacy default stream", "",
     "create a stream, or use cudaStreamPerThread"},
    {Kind::BeginsTwice, "{0} is given a stream that is being captured already",
     "", "end that capture first"},
    {Kind::EndsElsewhere,
     "{0} is given another stream than the capture began on", "",
     "have the first stream wait for this one, and end the capture there"},
    {Kind::NotJoined,
     "{0} comes before the stream of {1} has joined the capture",
     "that work is captured here",
     "record an event after it, and have the first stream wait for that"},
    {Kind::NotEnded,
     "{0} begins a capture that is never ended, so its work never runs", "",
     "call cudaStreamEndCapture, and launch the graph"},
});

/// Says whether it is reported for certain.
bool checkFault(const HostRun &Run, const CaptureFault &F, Reporter &Report) {
  // Such a test may be one of whether the stream is being captured.
  if (hasUnfollowedResult(relativeTo(F.At->Guard, F.Begin->Guard)))
    return false;
  std::optional<Witness> Found =
      findPath(Run, *F.At, guardSeenFrom(F.When, *F.Begin, *F.At));
  if (!Found)
    return false;
  if (F.Is == Kind::RunsAhead)
    Found->assume(Assumption::HostChoice);
  const Wording &Words =
      *llvm::find_if(Wordings, [&](const Wording &W) { return W.Is == F.Is; });
  FindingBuilder Finding =
      reportAt(Report, *F.At, *Found,
               formatv(/*Validate=*/false, Words.Message, actorOf(*F.At),
                       F.Other ? actorOf(*F.Other) : ""));
  if (F.At != F.Begin)
    Finding.note(F.Begin->At, "the capture begins here");
  if (F.Other)
    Finding.note(F.Other->At, Words.OfOther);
  Finding.note(F.At->At, Words.WayOut);
  return Found->sure() != Certainty::Possible;
}

/// \p By is null for a variable whose function has returned.
bool reportGone(const HostRun &Run, const GraphStep &Step, const Use &U,
                const Release *By, Term When, Reporter &Report) {
  const std::optional<Witness> Found = findPath(Run, Step, both(U.When, When));
  if (!Found)
    return false;
  FindingBuilder Finding = reportAt(
      Report, Step, *Found,
      formatv("{0} in the graph uses {1}, which is gone by this launch",
              actorOf(*U.By), U.Of->quoted()));
  Finding.note(U.By->At, "the graph takes its address here");
  if (By)
    Finding.note(By->At, "it is released here, by " + actorOf(*By));
  noteOrigin(Finding, *U.Of);
  Finding.note(
      Step.At,
      By ? "keep it until the graph's last launch, or update the graph"
         : "that function has returned: use memory that outlives the graph");
  return Found->sure() != Certainty::Possible;
}

bool checkUse(const HostRun &Run, const Graphs &Recordings,
              const GraphStep &Step, const Use &U, Reporter &Report) {
  // A graph needs the streams and the handles that made it no longer.
  if (!U.Of || (U.Of->isHandle() && !U.Of->Backing))
    return false;
  if (hasExpired(*U.Of, Step))
    return reportGone(Run, Step, U, nullptr, U.When, Report);
  const Allocation *Made = allocationOf(Run, *U.Of);
  if (Made && Recordings.Recorded.contains(Made))
    return false;
  for (const Release *By : Run.Events.of<Release>())
    for (const Target &T : targetsOf(By->Pointer))
      if (T.Pointee == U.Of && U.By->Index < By->Index &&
          By->Index < Step.Index && !Recordings.Recorded.contains(By) &&
          reportGone(Run, Step, U, By,
                     guardSeenFrom(both(By->Guard, T.Condition), *By, Step),
                     Report))
        return true;
  return false;
}

bool checkNodes(const HostRun &Run, const Graphs &Recordings,
                const GraphStep &Step, const Graph &Whole, Reporter &Report) {
  for (const Graph::Node &Node : Whole.Nodes)
    for (const Use &U :
         Node.Work ? usesOf(Run, *Node.Work) : std::vector<Use>())
      if (checkUse(Run, Recordings, Step, U, Report))
        return true;
  return false;
}

class GraphCapture : public Rule {
public:
  GraphCapture()
      : Rule({.Name = "cuda-graph-capture",
              .Summary = "A stream's capture is spoilt, or a graph outlives "
                         "its memory.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    const Graphs Recordings = graphsOf(Run);
    // The first fault spoils a capture, and all later calls fail with it.
    llvm::DenseSet<const GraphStep *> Spoilt;
    for (const CaptureFault &F : Recordings.Faults)
      if ((F.Is == Kind::NotEnded || !Spoilt.contains(F.Begin)) &&
          checkFault(Run, F, Report))
        Spoilt.insert(F.Begin);
    for (const auto &[Step, Whole] : Recordings.Launched)
      if (!Report.hasReported(Step->At))
        checkNodes(Run, Recordings, *Step, Whole, Report);
  }
};

const RegisterRule<GraphCapture> Registered;

} // namespace
} // namespace cudatidy
