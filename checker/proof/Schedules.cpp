#include "proof/Schedules.h"

#include "execution/Replay.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

constexpr int64_t MostBytes = 256 * KiB;

/// Whether \p E orders just what `Order` says, whatever the schedule.
bool isExact(const LoopNest &Kernel, const Event &E) {
  if (const auto *Step = dyn_cast<Mbarrier>(&E))
    return !Step->Relaxed && !(Step->waits() && Step->Result &&
                               !Kernel.MustSucceed.contains(Step->Result));
  return true;
}

/// Whether the event gives all the bytes and threads of \p A. A wgmma, and a
/// copy by a group, only stand for theirs.
bool isExact(const Access &A) {
  return A.How != Access::Mode::Opaque && A.Async != Queue::Mma &&
         !(A.Async == Queue::Copy && A.Length);
}

/// Unlike the race detector, it forgets no access until a later one is known to
/// follow it.
class OrderMonitor : public Monitor {
public:
  explicit OrderMonitor(Replay &R) : R(R) {}

  void endBlock() override { Ended = true; }
  void notice(const Incident & /*Seen*/) override { Failed = true; }
  void miss(const Event & /*E*/) override { Failed = true; }

  void see(const Event &E, const Activity &Who) override {
    const auto *A = dyn_cast<Access>(&E);
    if (A && isShared(*A) && !Doubted.contains(&A->Target->bytes()) &&
        !touch(*A, Who.Possible))
      Doubted.insert(&A->Target->bytes());
    MayHaveExited |= llvm::isa<Exit>(E) && Who.Sure != Who.Possible;
    if (involvesOtherWarps(E) || llvm::isa<Commit, GroupWait>(E))
      Failed |=
          MayHaveExited || Who.Sure != Who.Possible || isInUnknownRound(E);
    if (const auto *Step = dyn_cast<Mbarrier>(&E))
      Failed |= isOverwritten(*Step, Who.Possible);
  }

  bool Ended = false, Failed = false;
  llvm::DenseSet<const Object *> Doubted;

private:
  struct Touch {
    Epoch When;
    PhaseEnd Done;
  };
  /// The last write, and each thread's accesses since.
  using Piece = llvm::SmallVector<Touch, 2>;

  bool isInUnknownRound(const Event &E) {
    for (const Loop *L = E.Inside; L; L = L->Inside)
      if (isHole(R.Values[L->Iteration].Same))
        return true;
    return false;
  }

  /// Whether a store other than its initialisation may have come to the
  /// barrier.
  bool isOverwritten(const Mbarrier &Step, const LaneSet &Who) {
    const Object &Holder = Step.Target->bytes();
    const std::vector<Piece> &Pieces = Objects[&Holder];
    const Column &Offsets = R.Values[Step.Offset];
    auto IsData = [&](const Touch &Old) {
      const Trace &Events = R.Kernel.Code.Events;
      const unsigned Next = Old.When.By->Index + 1;
      const auto *Init =
          Next < Events.size() ? dyn_cast<Mbarrier>(&Events[Next]) : nullptr;
      return Old.When.By->writes() &&
             !(Init && Init->Does == Mbarrier::Operation::Init);
    };
    return Doubted.contains(&Holder) || Who.find([&](unsigned Rank) {
      const size_t At = Offsets[Rank] / R.Kernel.about(Holder).Granule;
      return At < Pieces.size() && llvm::any_of(Pieces[At], IsData);
    }) >= 0;
  }

  [[nodiscard]] bool isOrdered(const Touch &Old, const Access &A,
                               unsigned Rank) const {
    const Access &Earlier = *Old.When.By;
    if ((!A.writes() && !Earlier.writes()) ||
        (A.How == Access::Mode::Atomic && Earlier.How == A.How))
      return true;
    const bool NeedsFence =
        A.usesAsyncProxy() && Earlier.writes() && !Earlier.isAsync();
    return R.Time.precedes(Old.When, Rank, /*Shared=*/true, Old.Done) &&
           (!NeedsFence || R.Time.isProxyFenced(Old.When, Rank));
  }

  /// A write that does not happen leaves the barriers around it, so it may
  /// still retire what it follows.
  bool touch(Piece &Past, const Touch &Now) {
    const Access &A = *Now.When.By;
    R.Values.Work += 4 * (1 + std::ssize(Past));
    if (!llvm::all_of(Past, [&](const Touch &Old) {
          return isOrdered(Old, A, Now.When.Rank);
        }))
      return false;
    llvm::erase_if(Past, [&](const Touch &Old) {
      return A.How == Access::Mode::Write ||
             (Old.When.By == &A && Old.When.Rank == Now.When.Rank &&
              !A.isAsync());
    });
    Past.push_back(Now);
    return true;
  }

  /// Says whether \p A is at known places, and follows all that it conflicts
  /// with.
  bool touch(const Access &A, const LaneSet &Who) {
    if (!isExact(A) || (A.isAsync() && isInUnknownRound(A)))
      return false;
    const int64_t Granule = R.Kernel.about(*A.Target).Granule;
    const Column &Offsets = R.Values[A.Offset];
    const Column Widths = A.Length ? R.Values[A.Length] : Column::of(A.Width);
    std::vector<Piece> &Pieces = Objects[&A.Target->bytes()];
    auto Fails = [&](unsigned Rank) {
      constexpr Range Valid = {0, MostBytes};
      if (!Valid.contains(Offsets[Rank]) || !Valid.contains(Widths[Rank]))
        return true;
      const size_t End =
          llvm::divideCeil(Offsets[Rank] + Widths[Rank], Granule);
      Pieces.resize(std::max(Pieces.size(), End));
      const Touch Now = {R.Time.now(&A, Rank), A.Async == Queue::Transaction
                                                   ? R.Time.transactionOf(Rank)
                                                   : PhaseEnd()};
      for (size_t At = Offsets[Rank] / Granule; At < End; ++At)
        if (!touch(Pieces[At], Now))
          return true;
      return false;
    };
    return Who.find(Fails) < 0;
  }

  Replay &R;
  std::map<const Object *, std::vector<Piece>> Objects;
  bool MayHaveExited = false;
};

} // namespace

llvm::DenseSet<const Object *> findOrderedObjects(const LoopNest &Kernel,
                                                  Scenario World,
                                                  int64_t Budget,
                                                  int64_t Scale) {
  const bool IsInexact = Kernel.SpansCluster || Kernel.HasUnknownBarrier ||
                         Kernel.HasUncountedBytes ||
                         Kernel.Signalling.spinsInShared();
  if (IsInexact || !llvm::all_of(Kernel.Code.Events.all(), [&](const Event &E) {
        return isExact(Kernel, E);
      }))
    return {};
  World.RunsCursors = true;
  Replay R(Kernel, World, /*WithValues=*/false, Budget, Scale);
  OrderMonitor Watch(R);
  if (!R.run({}, &Watch) || !Watch.Ended || Watch.Failed || !R.Stops.empty())
    return {};
  llvm::DenseSet<const Object *> Ordered;
  for (const Access *A : Kernel.Accesses)
    if (isShared(*A) && !Watch.Doubted.contains(&A->Target->bytes()))
      Ordered.insert(&A->Target->bytes());
  return Ordered;
}

} // namespace cudatidy
