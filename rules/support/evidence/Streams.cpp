// A lane for the host and for each stream.
#include "support/HostNotes.h"
#include "support/evidence/Evidence.h"

namespace cudatidy {
namespace {

using Part = Moment::Part;

std::string streamText(Term Stream) {
  if (const Object *Handle = soleObject(Stream))
    return Handle->Name.empty() ? "a stream" : "stream " + Handle->quoted();
  return Stream.constant() ? "the default stream" : "a stream";
}

std::string handleText(Term Handle) {
  const Object *Known = soleObject(Handle);
  return Known ? Known->quoted() : streamText(Handle);
}

/// The stream that \p E is queued on; null if the host does it.
Term queueOf(const Event &E) {
  if (const auto *Waiting = llvm::dyn_cast<Wait>(&E))
    return Waiting->Waiter;
  const auto *Marking = llvm::dyn_cast<Record>(&E);
  return Marking ? Marking->Stream : streamOf(E);
}

Moment momentOf(const Event &E, const Use *Faulty) {
  if (const auto *Waiting = llvm::dyn_cast<Wait>(&E))
    return {.Is = Moment::Kind::Wait,
            .Text = (Waiting->Expects ? "reads the time of " : "waits for ") +
                    (Waiting->For ? handleText(Waiting->For) : "the device")};
  if (const auto *Marking = llvm::dyn_cast<Record>(&E))
    return {.Is = Moment::Kind::Signal,
            .Text = "records " + handleText(Marking->Marker)};
  if (!Faulty)
    return {.Text = actorOf(E)};
  return {.Is = Faulty->Writes ? Moment::Kind::Write : Moment::Kind::Read,
          .Text = actorOf(E) + (Faulty->Writes ? " writes " : " reads ") +
                  Faulty->Of->quoted()};
}

} // namespace

Evidence evidenceOf(const HostRun &Run, const Hazard &H,
                    FindingBuilder &Finding) {
  constexpr size_t StepsBefore = 6;
  std::vector<const Event *> Events;
  std::vector<Part> Parts;
  // In a loop, the later use may stand first in the text.
  for (int Round = 0; Round <= (H.InNextRound ? 1 : 0); ++Round)
    for (const Event &E : Run.Events.all()) {
      Part Plays = Part::Context;
      if (&E == H.Pending.By && Round == 0)
        Plays = Part::Counterpart;
      else if (&E == H.Next.By && (Round == 1) == H.InNextRound)
        Plays = Part::Fault;
      const Loop *Around = H.Next.By->Inside;
      while (Around && !Around->contains(*H.Pending.By))
        Around = Around->Inside;
      const bool IsSkipped =
          H.InNextRound && Around &&
          (Round == 0 ? E.Index >= Around->End : E.Index < Around->Index);
      if (!IsSkipped &&
          (Plays != Part::Context || queueOf(E) || llvm::isa<Wait>(E))) {
        Events.push_back(&E);
        Parts.push_back(Plays);
      }
    }

  Evidence Shown = {.Shape = Evidence::Picture::Streams, .Lanes = {"the host"}};
  Shown.Rerun.Obstacle = "the fault lies in the order of the host's calls, "
                         "which the program itself shows";
  appendCalls(Shown.Path, *H.Next.By, Finding);
  std::vector<Term> Queues = {Term()};
  size_t Next = 0;
  for (const size_t Index : worthShowing(Parts, StepsBefore)) {
    if (Index > std::exchange(Next, Index + 1) && !Shown.Moments.empty())
      Shown.Moments.push_back(
          {.Is = Moment::Kind::Omitted, .Text = "more work"});
    const Event &E = *Events[Index];
    const Use &Faulty = Parts[Index] == Part::Fault ? H.Next : H.Pending;
    Moment Added =
        momentOf(E, Parts[Index] == Part::Context ? nullptr : &Faulty);
    const Term Queue = queueOf(E);
    // Two streams may have one name, as in an array.
    if (!llvm::is_contained(Queues, Queue)) {
      Queues.push_back(Queue);
      Shown.Lanes.push_back(streamText(Queue));
    }
    Added.Lanes = {
        static_cast<unsigned>(llvm::find(Queues, Queue) - Queues.begin())};
    Added.Plays = Parts[Index];
    Added.At = locate(Finding.frameOf(E).At);
    Shown.Moments.push_back(std::move(Added));
  }
  return Shown;
}

} // namespace cudatidy
