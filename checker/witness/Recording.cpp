#include "witness/Recording.h"

#include "execution/Replay.h"
#include "logic/Rewrite.h"
#include "witness/Grid.h"

#include "llvm/ADT/TypeSwitch.h"

using llvm::dyn_cast;
using llvm::isa;

namespace cudatidy {
namespace {

using Kind = Fault::Kind;
using Part = Moment::Part;

/// In `Lanes::Work`, beyond what monitors add.
constexpr int64_t RecordingBudget = 400'000'000;
constexpr size_t MostOccurrences = 50'000;
constexpr size_t MostCells = 2048;

LaneSet only(int64_t Rank) {
  LaneSet One;
  One.add(std::clamp<int64_t>(Rank, 0, MaxThreadsPerBlock - 1));
  return One;
}

Term operandOf(const Event &E) {
  return llvm::TypeSwitch<const Event *, Term>(&E)
      .Case([](const Mbarrier *Step) { return Step->Value; })
      .Case([](const Rendezvous *Meeting) { return Meeting->Id; })
      .Case([](const GroupWait *Wait) { return Wait->Spared; })
      .Default([](const Event *) { return Term(); });
}

Term offsetOf(const Event &E) {
  return llvm::TypeSwitch<const Event *, Term>(&E)
      .Case<Access, Mbarrier>([](const auto *Own) { return Own->Offset; })
      .Default([](const Event *) { return Term(); });
}

/// Keeps the events around the fault.
class Historian : public Monitor {
public:
  Historian(Replay &R, const Fault &F, bool ByWarps, Recording &Kept)
      : R(R), F(F), ByWarps(ByWarps), Kept(Kept) {}

  void see(const Event &E, const Activity &Who) override {
    if (isDone() || !matters(E))
      return;
    const LaneSet &Threads = Who.Possible;
    const bool IsOther =
        &E == F.Other && hasOtherThread(F) && !isStuck() &&
        happensIn(E, Threads, F.OtherBlock, F.OtherThread) &&
        (F.isConflict() || F.isOfBarrier() || (FoundFault && !FoundOther));
    if (IsOther)
      mark(E, Threads, F.OtherThread, Part::Counterpart);
    const bool IsFault = &E == F.At && !FoundFault && !F.isOfBarrier() &&
                         happensIn(E, Threads, F.Block, F.Thread) &&
                         (FoundOther || !F.isConflict());
    if (IsFault) {
      mark(E, Threads, F.Thread, Part::Fault);
      keepOffsets(E, Who.Sure);
    }
    if (!IsOther && !IsFault && Kept.History.size() < MostOccurrences)
      keepContext(E, Threads);
  }

  void notice(const Incident &Seen) override {
    FoundFault |= F.isOfBarrier() && Seen.At == F.At && Seen.Is == F.Cause;
  }

  /// Adds what no replay shows as passed, such as a wait that never ends.
  void finish() {
    const bool LacksOther = !FoundOther && F.Other && hasOtherThread(F);
    const Occurrence Other = {.What = F.Other,
                              .Block = F.OtherBlock,
                              .Who = only(F.OtherThread),
                              .Offset = F.isConflict() ? F.Value : NoValue,
                              .Plays = Part::Counterpart};
    if (LacksOther)
      Kept.History.push_back(Other);
    if (F.isOfBarrier())
      Kept.History.push_back({F.At, F.Block, only(F.Thread), F.State.Number,
                              NoValue, F.State, Part::Fault});
    else if (!FoundFault)
      Kept.History.push_back({F.At, F.Block, only(F.Thread),
                              namesOffset() ? F.Value : NoValue, NoValue,
                              std::nullopt, Part::Fault});
  }

private:
  [[nodiscard]] bool isStuck() const {
    return F.isOfBarrier() && F.Cause == Incident::Kind::Deadlock;
  }
  [[nodiscard]] bool isDone() const {
    return FoundFault &&
           (FoundOther || !F.Other || !hasOtherThread(F) || F.isOfBarrier());
  }
  [[nodiscard]] bool namesOffset() const {
    return F.isConflict() ||
           llvm::is_contained({Kind::OutOfBounds, Kind::Misaligned,
                               Kind::Uninitialised, Kind::Aliased},
                              F.Is);
  }

  [[nodiscard]] bool matters(const Event &E) const {
    if (&E == F.At || &E == F.Other || &E == F.Release.Signal)
      return true;
    if (const auto *A = dyn_cast<Access>(&E))
      return (ByWarps && A->isAsync() && isShared(*A) && !F.target()) ||
             (A->Target && F.target() &&
              &A->Target->bytes() == &F.target()->bytes());
    return isa<Barrier, Fence, ProxyFence, Commit, GroupWait, Rendezvous,
               Mbarrier, Exit>(E);
  }

  int64_t valueIn(Term T, unsigned Rank) {
    const int64_t Value = T ? R.Values[T][Rank] : NoValue;
    return isHole(Value) ? NoValue : Value;
  }

  /// Whether \p Rank of \p Block does \p E here, on the fault's bytes.
  bool happensIn(const Event &E, const LaneSet &Threads, const Triple &Block,
                 int64_t Rank) {
    if (R.block() != Block || !Threads.contains(Rank))
      return false;
    const auto *A = dyn_cast<Access>(&E);
    if (!A)
      return true;
    if (F.Is == Kind::OutOfMember)
      return valueIn(A->Offset - A->Member.Start, Rank) == F.Value;
    return !namesOffset() || F.Value == NoValue ||
           covers(*A, Rank, &E == F.At ? 1 : F.access().Width);
  }

  /// Whether \p A may reach, in \p Rank, one of \p Bytes from the fault's
  /// offset.
  bool covers(const Access &A, int64_t Rank, int64_t Bytes) {
    const int64_t Offset = valueIn(A.Offset, Rank);
    if (Offset == NoValue)
      return true;
    const int64_t Length = A.Length ? valueIn(A.Length, Rank) : A.Width;
    return Offset < F.Value + Bytes &&
           (Length == NoValue || F.Value < Offset + Length);
  }

  void add(const Event &E, const LaneSet &Threads, unsigned Rank, Part Plays) {
    const auto *Step = dyn_cast<Mbarrier>(&E);
    Kept.History.push_back(
        {&E, R.block(), Threads, valueIn(offsetOf(E), Rank),
         valueIn(operandOf(E), Rank),
         Step ? R.barriers().stateAt(*Step, Rank) : std::nullopt, Plays});
  }

  void mark(const Event &E, const LaneSet &Threads, int64_t Rank, Part Plays) {
    if (Plays == Part::Counterpart) {
      // Only the latest is the one that the fault meets.
      if (FoundOther)
        Kept.History[OtherIndex].Plays = Part::Context;
      OtherIndex = Kept.History.size();
    }
    (Plays == Part::Fault ? FoundFault : FoundOther) = true;
    add(E, ByWarps ? Threads : only(Rank), Rank, Plays);
  }

  /// Those of \p Threads in which \p E bears on the fault. An access to other
  /// bytes has no part in a conflict, unless it is queued with one of the two.
  LaneSet concerned(const Event &E, const LaneSet &Threads) {
    const auto *A = dyn_cast<Access>(&E);
    if (!A || !F.isConflict() || F.Value == NoValue)
      return Threads;
    const auto *Other = dyn_cast<Access>(F.Other);
    if (A->isAsync() &&
        (A->Async == F.access().Async || (Other && A->Async == Other->Async)))
      return Threads;
    LaneSet Meeting;
    Threads.forEach([&](unsigned Rank) {
      if (covers(*A, Rank, F.access().Width))
        Meeting.add(Rank);
    });
    return Meeting;
  }

  void keepContext(const Event &E, const LaneSet &Threads) {
    if (ByWarps) {
      if (const LaneSet Doing = concerned(E, Threads); Doing.any())
        add(E, Doing, Doing.first(), Part::Context);
      return;
    }
    LaneSet Named;
    if (R.block() == F.Block)
      Named = only(F.Thread);
    if (R.block() == F.OtherBlock && hasOtherThread(F))
      Named = Named | only(F.OtherThread);
    Named = concerned(E, Named & Threads);
    if (isa<Access>(E))
      Named.forEach(
          [&](unsigned Rank) { add(E, only(Rank), Rank, Part::Context); });
    else if (Named.any())
      add(E, Named, Named.first(), Part::Context);
  }

  void keepOffsets(const Event &E, const LaneSet &Threads) {
    const auto *A = dyn_cast<Access>(&E);
    if (!A)
      return;
    const Term Offset =
        F.Is == Kind::OutOfMember ? A->Offset - A->Member.Start : A->Offset;
    (Threads | only(F.Thread)).forEach([&](unsigned Rank) {
      if (const int64_t Value = valueIn(Offset, Rank); Value != NoValue)
        Kept.Offsets.emplace_back(Rank, Value);
    });
  }

  Replay &R;
  const Fault &F;
  const bool ByWarps;
  Recording &Kept;
  bool FoundFault = false, FoundOther = false;
  size_t OtherIndex = 0;
};

/// Keeps how far each buffer is used, and what the run took it to hold.
class Surveyor : public Monitor {
public:
  Surveyor(Replay &R, const Fault &F, Recording &Kept) : R(R), Kept(Kept) {
    std::vector<Term> Roots;
    for (const Event *Part : {F.At, F.Other})
      for (const Event *E = Part; E; E = E->Inside) {
        llvm::append_values(Roots, E->Guard, offsetOf(*E));
        if (const auto *L = dyn_cast<Loop>(E))
          Roots.push_back(L->Continues);
      }
    walk(Roots, [&](Term T) { return Deciding.insert(T).second; });
  }

  void see(const Event &E, const Activity &Who) override {
    const auto *A = dyn_cast<Access>(&E);
    if (!A || !A->Offset)
      return;
    if (isShared(*A) && A->Target->DynamicBase)
      extend(Kept.DynamicReach, *A, Who);
    if (!isGlobal(*A))
      return;
    Usage &Used = Kept.Memory[A->Target];
    // A copy moves bytes, whatever they are.
    if (!Used.Element && !A->isAsync())
      Used.Element = A->Type;
    extend(Used.Reach, *A, Who);
    if (readsWhatMatters(*A))
      Who.Possible.forEach([&](unsigned Rank) {
        if (const int64_t Offset = R.Values[A->Offset][Rank];
            Offset >= 0 && Cells < MostCells)
          keep(*A, Offset, Rank, Used);
      });
    if (A->writes())
      Written.insert(A->Target);
  }

private:
  void extend(int64_t &Reach, const Access &A, const Activity &Who) {
    const Column &Offsets = R.Values[A.Offset];
    Who.Possible.forEach([&](unsigned Rank) {
      Reach = std::max(Reach, Offsets[Rank] + A.Width);
    });
  }

  /// What the host put there always does. Made-up data does only where it leads
  /// to the fault, since as an index elsewhere it could cause another.
  [[nodiscard]] bool readsWhatMatters(const Access &A) const {
    if (A.How != Access::Mode::Read || !A.Value || !A.Type || A.Length ||
        Written.contains(A.Target))
      return false;
    if (A.Type.Type->isPointerType())
      return true;
    return A.Type.Type->isIntegralOrEnumerationType() &&
           std::cmp_less_equal(A.Width, sizeof(int64_t)) &&
           (!A.Value.has(OnData) || Deciding.contains(A.Value));
  }

  void keep(const Access &A, int64_t Offset, unsigned Rank, Usage &Used) {
    Cell Held = {A.Value, Scalar::pointer()};
    if (!A.Type.Type->isPointerType()) {
      const int64_t Value = R.Values[A.Value][Rank];
      if (isHole(Value))
        return;
      Held = {A.Value.pool().constant(Value),
              {Scalar::Signed, static_cast<unsigned>(A.Width)}};
    }
    Cells += Used.Contents.try_emplace(Offset, Held).second ? 1 : 0;
  }

  Replay &R;
  Recording &Kept;
  llvm::DenseSet<Term> Deciding;
  llvm::DenseSet<const Object *> Written;
  size_t Cells = 0;
};

/// The first block of the cluster that is run with \p Block.
Triple leaderOf(Triple Block, const LoopNest &Kernel) {
  for (const auto [Position, Extent] :
       llvm::zip_equal(Block, Replay::clusterOf(Kernel)))
    Position -= Position % Extent;
  return Block;
}

} // namespace

bool isOfPipeline(const KernelRun &Run, const Fault &F) {
  auto IsAsync = [](const Event *E) {
    const auto *A = llvm::dyn_cast_if_present<Access>(E);
    return A && A->isAsync();
  };
  return F.isOfBarrier() || F.Is == Kind::NoRegisterFence ||
         (F.isConflict() &&
          (Run.Shape.IsConcurrent || IsAsync(F.At) || IsAsync(F.Other)));
}

bool hasOtherThread(const Fault &F) {
  return F.isConflict() || (F.isOfBarrier() && F.Other) ||
         F.Is == Kind::SkippedBarrier || F.Is == Kind::LaneAbsent;
}

Recording record(const KernelRun &Run, const Fault &F) {
  Recording Kept = {.Grid = gridToLaunch(Run, F)};
  Replay R(Run.Shape, *F.World, /*WithValues=*/false,
           RecordingBudget * Run.Host.Budget, Run.Host.Budget);
  Historian Events(R, F, isOfPipeline(Run, F), Kept);
  Surveyor Buffers(R, F, Kept);
  const Triple Own = leaderOf(F.Block, Run.Shape);
  if (const Triple Other = leaderOf(F.OtherBlock, Run.Shape);
      F.isConflict() && Other != Own)
    R.run(Other, {&Events, &Buffers});
  R.run(Own, {&Events, &Buffers});
  Events.finish();

  // The last block usually reaches farthest into a buffer of unknown size.
  const Triple &Grid = Kept.Grid;
  if (const Triple Last =
          leaderOf({Grid[0] - 1, Grid[1] - 1, Grid[2] - 1}, Run.Shape);
      Last != Own && llvm::any_of(Run.Shape.Accesses, [](const Access *A) {
        return isGlobal(*A) && !A->Target->Size;
      }))
    R.run(Last, {&Buffers});
  Kept.Endless = !R.Endless.empty();
  return Kept;
}

} // namespace cudatidy
