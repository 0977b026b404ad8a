// A lane for each thread, or for each role and asynchronous operation.
#include "findings/Wording.h"
#include "support/evidence/Evidence.h"
#include "witness/Setup.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace cudatidy {
namespace {

using Kind = Fault::Kind;
using Part = Moment::Part;
using Picture = Evidence::Picture;
using Operation = Mbarrier::Operation;
using Does = Moment::Kind;

Moment saying(Does Is, const llvm::Twine &Text) {
  return {.Is = Is, .Text = Text.str()};
}

std::string queueText(Queue Of) {
  if (Of == Queue::Copy)
    return "cp.async";
  if (Of == Queue::Mma)
    return "wgmma";
  return Of == Queue::Transaction ? "bulk loads" : "bulk stores";
}

Moment describe(const Mbarrier &Step, const Occurrence &Seen) {
  const std::string Name =
      barrierText({.At = &Step, .State = {.Number = Seen.Offset}});
  const std::string Number =
      Seen.Value == NoValue ? "some" : grouped(Seen.Value);
  switch (Step.Does) {
  case Operation::Init:
    return saying(Does::Other, "initialises " + Name);
  case Operation::Invalidate:
    return saying(Does::Other, "invalidates " + Name);
  case Operation::Expect:
    return saying(Does::Signal, "expects " + Number + " bytes at " + Name);
  case Operation::Complete:
    return saying(Does::Signal, "delivers " + Number + " bytes to " + Name);
  case Operation::TrackCopies:
    return saying(Does::Signal, "ties its copies to " + Name);
  case Operation::Arrive:
  case Operation::Drop:
    return saying(Does::Signal, "arrives at " + Name);
  default:
    return saying(Does::Wait, "waits at " + Name +
                                  (Seen.Value == NoValue ? ""
                                   : Step.Does == Operation::WaitParity
                                       ? " for parity " + Number
                                       : " for phase " + Number));
  }
}

Moment describe(const Rendezvous &Meeting, const Occurrence &Seen) {
  const int64_t Id = Seen.State ? Seen.State->Number : Seen.Value;
  return saying(Meeting.Waits ? Does::Wait : Does::Signal,
                (Meeting.Waits ? "waits at " : "arrives at ") +
                    (Meeting.Id && Id == NoValue
                         ? "a named barrier"
                         : barrierText({.At = &Meeting, .State = {Id}})));
}

Moment describe(const Barrier &Wait) {
  constexpr auto Names = std::to_array<llvm::StringLiteral>(
      {"the block's barrier", "the grid's barrier",
       "a warp's or tile's barrier", "a call that may be a barrier"});
  return saying(Does::Barrier, Names[static_cast<size_t>(Wait.Among)]);
}

Moment describe(const Occurrence &Seen) {
  return llvm::TypeSwitch<const Event *, Moment>(Seen.What)
      .Case([&](const Access *A) {
        return saying(A->writes() ? Does::Write : Does::Read,
                      verbOf(*A) + " " +
                          (A->Target ? elementText(*A, Seen.Offset)
                                     : "through a null pointer"));
      })
      .Case([&](const Mbarrier *Step) {
        return Seen.Offset == NoValue
                   ? saying(Step->waits() ? Does::Wait : Does::Signal,
                            (Step->waits() ? "waits at " : "uses ") +
                                Step->Target->quoted())
                   : describe(*Step, Seen);
      })
      .Case([&](const Rendezvous *Meeting) { return describe(*Meeting, Seen); })
      .Case([](const Barrier *Wait) { return describe(*Wait); })
      .Case([](const Commit *Group) {
        return saying(Does::Signal,
                      "commits a group of " + queueText(Group->Of));
      })
      .Case([&](const GroupWait *Wait) {
        return saying(
            Does::Wait,
            "waits for " + queueText(Wait->Of) +
                (Wait->Of == Queue::BulkRead ? " to read their source" : "") +
                (Seen.Value > 0
                     ? ", except the newest " + counted(Seen.Value, "group")
                     : ""));
      })
      .Case([](const Fence *) { return saying(Does::Other, "a fence"); })
      .Case([](const ProxyFence *Own) {
        return saying(Does::Other,
                      Own->OfRegisters ? "wgmma.fence" : "fence.proxy.async");
      })
      .Case([](const WarpOperation *Own) {
        return saying(Does::Other, Own->Name);
      })
      .Case([](const Widening *) {
        return saying(Does::Other, "computes an index");
      })
      .Case([](const Loop *) { return saying(Does::Other, "starts a loop"); })
      .Case([](const Exit *) { return saying(Does::Other, "exits"); })
      .Default([](const Event *) { return saying(Does::Other, "comes here"); });
}

std::string stateText(const BarrierState &State) {
  std::string Text = formatv("phase {0}: {1} of {2} arrivals to come",
                             State.Phase, State.Missing, State.Expected);
  if (State.Bytes != 0)
    Text += ", " + grouped(std::abs(State.Bytes)) +
            (State.Bytes > 0 ? " bytes due" : " bytes not expected");
  return Text;
}

/// "warp 4" or "warps 0-3, 8".
std::string warpsText(llvm::ArrayRef<unsigned> Warps) {
  std::vector<std::string> Parts;
  for (size_t First = 0, Last = 0; First < Warps.size(); First = ++Last) {
    while (Last + 1 < Warps.size() && Warps[Last + 1] == Warps[Last] + 1)
      ++Last;
    Parts.push_back(grouped(Warps[First]) +
                    (Last > First ? "-" + grouped(Warps[Last]) : ""));
  }
  return (Warps.size() == 1 ? "warp " : "warps ") + llvm::join(Parts, ", ");
}

/// Gives each occurrence its lanes.
class Cast {
public:
  Cast(const KernelRun &Run, const Fault &F, const Recording &Kept,
       Evidence &Shown)
      : F(F), Shown(Shown), ByWarps(isOfPipeline(Run, F)) {
    if (ByWarps) {
      findRoles(Kept);
      return;
    }
    if (hasOtherThread(F))
      laneNamed(Shown, threadText(*F.World, F.OtherThread, F.OtherBlock));
    laneNamed(Shown, threadText(F));
  }

  std::vector<unsigned> lanesOf(const Occurrence &Seen) {
    std::set<unsigned> Lanes;
    const auto *A = llvm::dyn_cast<Access>(Seen.What);
    const auto *Step = llvm::dyn_cast<Mbarrier>(Seen.What);
    if (ByWarps && A && A->isAsync())
      return {laneNamed(Shown, queueText(A->Async))};
    if (Step && Step->Does == Operation::Complete)
      return {laneNamed(Shown, queueText(Queue::Transaction))};
    Seen.Who.forEach([&](unsigned Rank) {
      Lanes.insert(
          ByWarps ? Roles.at({Seen.Block, Rank / WarpSize})
                  : laneNamed(Shown, threadText(*F.World, Rank, Seen.Block)));
    });
    return {Lanes.begin(), Lanes.end()};
  }

private:
  /// Warps of a block that take part in the same events have one role.
  void findRoles(const Recording &Kept) {
    std::map<std::pair<Triple, unsigned>, std::set<unsigned>> Done;
    for (const Occurrence &Seen : Kept.History)
      for (unsigned Warp = 0; Warp < LaneSet::Warps; ++Warp)
        if (Seen.Who.warp(Warp) != 0) {
          std::set<unsigned> &Own = Done[{Seen.Block, Warp}];
          // The run ends at the fault, so it names only one of those who wait.
          // And one thread stands for all in an asynchronous access.
          const auto *A = llvm::dyn_cast<Access>(Seen.What);
          if (Seen.Plays == Part::Context && !(A && A->isAsync()))
            Own.insert(Seen.What->Index);
        }
    for (const auto &[Warp, Events] : Done) {
      std::vector<unsigned> Alike;
      for (const auto &[Other, Others] : Done)
        if (Other.first == Warp.first && Others == Events)
          Alike.push_back(Other.second);
      std::string Name = warpsText(Alike);
      if (Done.begin()->first.first != Done.rbegin()->first.first)
        Name += " of block " + positionText(Warp.first, F.World->Grid);
      Roles[Warp] = laneNamed(Shown, Name);
    }
  }

  const Fault &F;
  Evidence &Shown;
  const bool ByWarps;
  std::map<std::pair<Triple, unsigned>, unsigned> Roles;
};

/// An occurrence, which may stand for others like it that follow.
struct Step {
  const Occurrence *Seen = nullptr;
  Location At;
  size_t Repeats = 0;
};

/// Whether \p E is the second of the two events that one commit of bulk stores,
/// or one wait for them, comes to.
bool completesInstruction(const Event &E) {
  const auto *Group = llvm::dyn_cast<Commit>(&E);
  const auto *Wait = llvm::dyn_cast<GroupWait>(&E);
  return (Group && Group->Of == Queue::BulkWrite) ||
         (Wait && Wait->Of == Queue::BulkWrite);
}

/// Whether \p Next tells a reader nothing that \p Last has not.
bool repeats(const Step &Last, const Step &Next) {
  const Occurrence &One = *Last.Seen;
  const Occurrence &Other = *Next.Seen;
  if (One.Block != Other.Block || One.Who != Other.Who ||
      Last.At.File != Next.At.File || Last.At.Line != Next.At.Line)
    return false;
  const auto *A = llvm::dyn_cast<Access>(One.What);
  if (const auto *B = llvm::dyn_cast<Access>(Other.What); A && B)
    return A->How == B->How && A->Async == B->Async;
  return llvm::isa<Barrier>(One.What) && llvm::isa<Barrier>(Other.What);
}

std::vector<Step> stepsOf(const Recording &Kept, FindingBuilder &Finding) {
  std::vector<Step> Steps;
  llvm::DenseMap<const Event *, Location> Places;
  for (const Occurrence &Seen : Kept.History) {
    const auto [Known, IsNew] = Places.try_emplace(Seen.What);
    if (IsNew)
      Known->second = locate(Finding.frameOf(*Seen.What).At);
    const Step Next = {&Seen, Known->second};
    const bool MayFold = !Steps.empty() && Seen.Plays == Part::Context &&
                         Steps.back().Seen->Plays == Part::Context;
    if (MayFold && completesInstruction(*Seen.What) &&
        Steps.back().At == Next.At)
      Steps.back() = Next;
    else if (MayFold && repeats(Steps.back(), Next))
      ++Steps.back().Repeats;
    else
      Steps.push_back(Next);
  }
  return Steps;
}

std::string textOf(const Step &Shown, const Fault &F, std::string Plain) {
  const Occurrence &Seen = *Shown.Seen;
  const auto *A = llvm::dyn_cast<Access>(Seen.What);
  // The two may have different types, or one a whole range. Both are named by
  // the element where they meet.
  if (F.isConflict() && Seen.Plays != Part::Context && A && A->Target &&
      A->Target == F.target())
    return (verbOf(*A) + " " + elementText(F.access(), F.Value)).str();
  if (F.Is == Kind::Deadlock && Seen.Plays != Part::Context)
    return Plain + ", for ever";
  if (Shown.Repeats > 0)
    Plain += ", and " + grouped(static_cast<int64_t>(Shown.Repeats)) + " more";
  return Plain;
}

void addMoments(const KernelRun &Run, const Fault &F, const Recording &Kept,
                FindingBuilder &Finding, Evidence &Shown) {
  const std::vector<Step> Steps = stepsOf(Kept, Finding);
  std::vector<Part> Parts;
  Parts.reserve(Steps.size());
  for (const Step &Each : Steps)
    Parts.push_back(Each.Seen->Plays);
  std::vector<size_t> Indices =
      worthShowing(Parts, isOfPipeline(Run, F) ? 10 : 4);
  // The barrier that both accesses follow is shown however long ago it was.
  for (size_t Index = Indices.front(); F.Interval && Index-- > 0;)
    if (Steps[Index].Seen->What == F.Interval &&
        llvm::none_of(Indices, [&](size_t Known) {
          return Steps[Known].Seen->What == F.Interval;
        }))
      Indices.insert(Indices.begin(), Index);

  Cast Actors(Run, F, Kept, Shown);
  size_t Next = 0;
  for (const size_t Index : Indices) {
    if (Index > Next)
      Shown.Moments.push_back(omission(Index - Next));
    Next = Index + 1;
    const Occurrence &Seen = *Steps[Index].Seen;
    Moment Added = describe(Seen);
    Added.Plays = Seen.Plays;
    Added.Lanes = Actors.lanesOf(Seen);
    Added.At = Steps[Index].At;
    Added.Text = textOf(Steps[Index], F, Added.Text);
    if (Seen.State && Seen.State->Expected > 0)
      Added.State = stateText(*Seen.State);
    Shown.Moments.push_back(std::move(Added));
  }
}

Spread spreadOf(const Fault &F, const Recording &Kept) {
  const Access &A = F.access();
  const int64_t Unit = unitOf(A).bytes();
  Spread Result = {.Array = A.Target->Name,
                   .ElementBytes = std::max<int64_t>(Unit, 1),
                   .Width = A.Width,
                   .Thread = F.Thread};
  if (F.Is == Kind::OutOfMember && A.Member.Decl) {
    Result.Array = A.Member.Decl->getNameAsString();
    Result.ElementBytes = std::max<int64_t>(A.Width, 1);
  }
  if (F.Is == Kind::OutOfBounds || F.Is == Kind::OutOfMember) {
    Result.Bound = F.Limit;
    Result.BoundText = "the end of the array";
  } else if (F.Is == Kind::Uninitialised && F.Limit > 0 && F.Value >= F.Limit) {
    Result.Bound = F.Limit;
    Result.BoundText = "the end of what is written";
  } else if (F.Is == Kind::Uncovered || F.Is == Kind::NotWritten) {
    Result.Bound = F.Value;
    Result.BoundText = "the first element left out";
    Result.NotLaunched = true;
  } else if (F.Is == Kind::Misaligned || F.Is == Kind::UnevenlyAligned) {
    Result.Alignment = A.Alignment;
    Result.Aligned = F.Limit;
  }
  for (const auto &[Thread, Offset] : Kept.Offsets) {
    Spread::Stretch *Last =
        Result.Stretches.empty() ? nullptr : &Result.Stretches.back();
    const bool Follows = Last && Last->Thread + Last->Count == Thread;
    if (Follows && Last->Count == 1)
      Last->Stride = Offset - Last->Offset;
    if (Follows && Last->Offset + (Last->Count * Last->Stride) == Offset)
      ++Last->Count;
    else
      Result.Stretches.push_back({Thread, 1, Offset, 0});
  }
  return Result;
}

bool isOfExtent(const Fault &F) {
  return F.target() &&
         llvm::is_contained({Kind::OutOfBounds, Kind::OutOfMember,
                             Kind::Uninitialised, Kind::Misaligned,
                             Kind::UnevenlyAligned, Kind::Uncovered,
                             Kind::NotWritten},
                            F.Is);
}

} // namespace

Evidence evidenceOf(const KernelRun &Run, const Fault &F,
                    FindingBuilder &Finding) {
  const Recording Kept = record(Run, F);
  Evidence Shown = {.Shape = isOfPipeline(Run, F) ? Picture::Pipeline
                                                  : Picture::Threads};
  if (isOfExtent(F) && !Kept.Offsets.empty()) {
    Shown.Shape = Picture::Extent;
    Shown.Touched = spreadOf(F, Kept);
  }
  describeSetup(Run, F, Kept, Shown);
  addMoments(Run, F, Kept, Finding, Shown);
  if (Run.Site.Visible) {
    appendCalls(Shown.Path, Run.Site, Finding);
    Shown.Path.push_back({locate(Finding.frameOf(Run.Site).At),
                          "launches '" + Shown.Launched.Kernel + "'"});
  }
  appendCalls(Shown.Path, *F.At, Finding);
  return Shown;
}

} // namespace cudatidy
