// What goes wrong between warps and blocks that work together: barriers that
// are misused or never passed, and another block's memory used outside its
// life.
#include "detectors/Detectors.h"

#include "llvm/ADT/MapVector.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

using Kind = Fault::Kind;

class CooperationDetector : public Detector {
public:
  using Detector::Detector;

  void notice(const Incident &Seen) override {
    if (Seen.Is == Incident::Kind::LateWait)
      LateWaits.insert({{Seen.At, Seen.Thread / WarpSize}, Seen});
    else
      add(Seen,
          Seen.endsRun() ? Assumptions() : Assumptions{Assumption::Timing});
  }

  void startBlock() override {
    LastUses.clear();
    LateWaits.clear();
    Working = {};
  }

  void see(const Event &E, const Activity &Who) override {
    const auto *A = dyn_cast<Access>(&E);
    const auto *Step = dyn_cast<Mbarrier>(&E);
    if (A && isShared(*A))
      Working = Working | Who.Possible;
    const Term Peer = A ? A->Peer : Step ? Step->Peer : Term();
    if (!Peer || !R.Kernel.Code.ClusterDim[0] || R.World.TriedBlock)
      return;
    const Column &Ranks = R.Values[Peer];
    Who.Sure.forEach([&](unsigned Rank) {
      // Data may pick any block.
      const int64_t Member =
          Ranks.FromData ? (R.Now.Member + 1) % R.members() : Ranks[Rank];
      if (isHole(Member) || Member == -1 || Member == R.Now.Member)
        return;
      Activity Cause = {.ByData = Who.ByData || Ranks.FromData};
      if (Member < 0 || Member >= R.members())
        Log.add({.Is = Kind::NoSuchPeer,
                 .At = &E,
                 .Thread = Rank,
                 .Value = Member,
                 .Limit = R.members()},
                Cause);
      else if (!R.Time.hasHeardFrom(Member, Rank))
        Log.add({.Is = Kind::PeerNotStarted,
                 .At = &E,
                 .Thread = Rank,
                 .Value = Member},
                Cause);
      else if (!Step || Step->Does != Mbarrier::Operation::Complete)
        LastUses[{&E, Member, R.Now.Member}] = {
            R.Time.now(A, Rank),
            A && A->isAsync() ? R.Time.transactionOf(Rank) : PhaseEnd(),
            Cause.ByData};
    });
  }

  void endBlock() override {
    // Spare warps often follow a ring and do nothing else. They would have to
    // stall for a whole lap.
    for (const bool Works : {true, false})
      for (const Incident &Seen : llvm::make_second_range(LateWaits))
        if ((Working.warp(Seen.Thread / WarpSize) != 0) == Works)
          add(Seen, {Works ? Assumption::Timing : Assumption::IdleWarpStalls});
    for (const auto &[Key, Last] : LastUses) {
      const auto [At, Member, User] = Key;
      // An arrival is released one step before it is shown, and covers only
      // what is before it.
      const uint32_t Step = Last.When.Step - (llvm::isa<Mbarrier>(At) ? 2 : 0);
      const VectorClock &Known = R.Time.knownAtExit(Member);
      const bool Outlives = Last.Done.Agent == 0
                                ? R.Time.covers(Known, Last.When, Step)
                                : R.Kernel.HasUncountedBytes ||
                                      Known[Last.Done.Agent] >= Last.Done.Time;
      if (!R.Kernel.HasUnknownBarrier && !Outlives)
        Log.add({.Is = Kind::PeerMayExit,
                 .At = At,
                 .Thread = Last.When.Rank,
                 .Value = Member},
                {.ByData = Last.ByData}, R.blockOf(User));
    }
  }

private:
  void add(const Incident &Seen, Assumptions Made) {
    const Kind Is = Seen.Is == Incident::Kind::Deadlock ? Kind::Deadlock
                                                        : Kind::BarrierMisuse;
    Log.add({.Is = Seen.endsRun() ? Is : Kind::Ambiguous,
             .At = Seen.At,
             .Other = Seen.Other,
             .Thread = Seen.Thread,
             .OtherThread = Seen.OtherThread,
             .OtherBlock = Seen.OtherBlock,
             .Cause = Seen.Is,
             .State = Seen.State,
             .Assumes = Made},
            {.ByData = R.SteeredByData}, Seen.Block);
  }

  struct RemoteUse {
    Epoch When;
    PhaseEnd Done; ///< Of a copy.
    bool ByData = false;
  };

  /// By event, the member that it reaches into, and the one that runs it.
  llvm::MapVector<std::tuple<const Event *, int64_t, unsigned>, RemoteUse>
      LastUses;
  /// By event and warp.
  llvm::MapVector<std::pair<const Event *, int64_t>, Incident> LateWaits;
  LaneSet Working; ///< The threads that have used shared memory.
};

} // namespace

std::unique_ptr<Monitor> watchCooperation(Replay &R, FaultLog &Log) {
  return std::make_unique<CooperationDetector>(R, Log);
}

} // namespace cudatidy
