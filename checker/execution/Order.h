// Says whether an earlier access of a replay happens before the current one.
//
// The replay counts steps. A barrier for a whole block or warp only notes the
// step at which it was passed, so an ordinary kernel pays one comparison. Any
// other hands a vector clock on, which threads share for as long as they know
// the same.
#pragma once

#include "execution/Monitor.h"

namespace cudatidy {

class Replay;

/// One thread's execution of an access.
struct Epoch {
  const Access *By = nullptr;
  uint32_t Step = 0;
  uint16_t Rank = 0;
  uint8_t Block = 0;         ///< Numbers the blocks as they are replayed.
  uint8_t Phase : 7 = 0;     ///< Counts the grid's barriers.
  bool ByChance : 1 = false; ///< Made-up data picked the place.
};

/// For each agent, the time before which all that it did is known. An agent is
/// a thread, a block as a whole, or an mbarrier, whose time is its phase.
class VectorClock {
public:
  uint32_t operator[](size_t Agent) const {
    return Agent < Times.size() ? Times[Agent] : 0;
  }
  void raise(size_t Agent, uint32_t Time);
  void join(const VectorClock &Other);
  void forget(size_t First, size_t End);
  [[nodiscard]] size_t size() const { return Times.size(); }

private:
  std::vector<uint32_t> Times;
};

/// The end of a phase of an mbarrier.
struct PhaseEnd {
  uint32_t Agent = 0; ///< 0 for none.
  uint32_t Time = 0;
};

class Order {
public:
  explicit Order(Replay &R);

  void start();
  /// Must see every event, before it is asked about it.
  void see(const Event &E, const Activity &Who);
  /// \p E may have happened in rounds that were skipped.
  void miss(const Event &E);
  void noteExit(const LaneSet &Who);

  // For the barriers that block. All are about the running block's threads.
  void tick() { ++Step; }
  /// Unless it \p Publishes, only the stores before a fence for \p Needed go
  /// along.
  void release(const LaneSet &Who, VectorClock &Into, bool Publishes = true,
               Reach Needed = Reach::Block);
  /// If it is \p Relaxed, the stores that \p From publishes wait for a fence.
  void acquire(const LaneSet &Who, const VectorClock &From,
               bool Relaxed = false);
  /// What the threads of \p Member that have ended knew by then.
  [[nodiscard]] const VectorClock &knownAtExit(unsigned Member) const {
    return Members[Member].AtExit;
  }
  uint32_t newAgent() { return Agents++; }
  /// The `cp.async` copies that \p Rank has started are done by \p End.
  void trackCopies(unsigned Rank, PhaseEnd End);
  /// The bulk load that \p Rank is about to start is done by \p End.
  void trackTransaction(unsigned Rank, PhaseEnd End) {
    Threads[threadOf(Rank)].Signals = End;
  }

  [[nodiscard]] Epoch now(const Access *A, unsigned Rank) const;
  [[nodiscard]] PhaseEnd transactionOf(unsigned Rank) const {
    return Threads[threadOf(Rank)].Signals;
  }
  /// Whether \p Old happens before what thread \p Rank does now, in \p Shared
  /// or else in global memory. A bulk load ends at \p End.
  [[nodiscard]] bool precedes(const Epoch &Old, unsigned Rank, bool Shared,
                              PhaseEnd End = {}) const {
    if (Old.Step < Started)
      return !Old.By || Shared || Old.Phase != Members[member()].Phase;
    return (Old.Step < Settled && !Old.By->isAsync()) ||
           followsFromWaits(Old, Rank, End);
  }
  /// Whether thread \p Rank knows what the thread of \p Old did at its step.
  [[nodiscard]] bool knows(unsigned Rank, const Epoch &Old) const {
    return isKnown(Old, Old.Step, Rank);
  }
  [[nodiscard]] bool covers(const VectorClock &Clock, const Epoch &Old,
                            uint32_t When) const;
  /// Whether a store that precedes what \p Rank does is also sure to be seen
  /// there.
  [[nodiscard]] bool isPublished(const Epoch &Old, unsigned Rank) const;
  /// Like `knows` and `covers`, between any lanes of the warps, of a visit to a
  /// barrier.
  [[nodiscard]] bool warpKnows(unsigned Rank, Epoch Old) const;
  [[nodiscard]] bool coversWarp(const VectorClock &Clock, Epoch Old) const;
  [[nodiscard]] bool hasSeen(unsigned Rank, PhaseEnd End) const;
  /// Whether thread \p Rank knows of anything that \p Member did.
  [[nodiscard]] bool hasHeardFrom(unsigned Member, unsigned Rank) const;
  /// Whether a proxy fence may lie between \p Old and what \p Rank does now.
  [[nodiscard]] bool isProxyFenced(const Epoch &Old, unsigned Rank) const;

  // For a replay in which a condition with no value may go either way. `Old`
  // stands for all threads, in each round since the replay's clock was `Since`.
  /// The threads that the last barrier surely held together after \p Old.
  enum class Held : uint8_t { None, Warps, Block };
  [[nodiscard]] Held heldAfter(const Epoch &Old, unsigned Since) const;
  /// Whether a barrier since \p Old has happened if \p New does; with no \p
  /// New, if anything does.
  [[nodiscard]] bool hasGuardedWaitSince(const Epoch &Old,
                                         const Event *New = nullptr) const;

  /// The step of the thread's last `wgmma.fence`; 0 if it has had none.
  [[nodiscard]] uint32_t registersFenced(unsigned Rank) const {
    return Threads[threadOf(Rank)].RegistersFenced;
  }
  /// The least scope that holds the blocks of both.
  [[nodiscard]] Reach reachBetween(const Epoch &A, const Epoch &B) const;
  [[nodiscard]] bool isLockstep() const { return Lockstep; }

  [[nodiscard]] bool isInThisBlock(const Epoch &Old) const {
    return Old.Step >= Started && memberOf(Old) == member();
  }
  [[nodiscard]] bool isInThisCluster(const Epoch &Old) const {
    return Old.Step >= Started;
  }
  [[nodiscard]] bool isBeforeLastBarrier(const Epoch &Old) const {
    return Old.Step < Members[member()].Waited;
  }
  /// Whether \p Old is an asynchronous access whose end \p Rank cannot know of,
  /// even with more barriers.
  [[nodiscard]] bool isInFlight(const Epoch &Old) const;
  [[nodiscard]] const Triple &blockOf(const Epoch &Old) const {
    return Blocks[Old.Block];
  }
  [[nodiscard]] size_t blocksStarted() const { return Blocks.size(); }
  [[nodiscard]] const Event *lastBarrier() const {
    return Members[member()].LastBarrier;
  }

private:
  /// Accesses started before `Covers` are done at the thread's step `Step`, or
  /// else at `End`.
  struct Completion {
    uint32_t Covers = 0, Step = 0;
    PhaseEnd End;
  };

  struct Groups {
    std::vector<uint32_t> Commits;
    std::vector<Completion> Completions;
  };

  struct Thread {
    uint32_t Met = 0;        ///< At its last warp operation.
    uint32_t WarpWaited = 0; ///< At its last barrier for all of its warp.
    /// At its last fence that releases to its block, and to its cluster.
    std::array<uint32_t, 2> Fenced = {};
    uint32_t RegistersFenced = 0;
    /// At its last proxy fence, and at the block's last barrier before that.
    uint32_t ProxyFenced = 0, WaitedBeforeProxyFence = 0;
    /// At its first barrier of an unknown kind that others did not come to.
    uint32_t WaitedApart = 0;
    PhaseEnd Signals;
    std::shared_ptr<const VectorClock> Knows, KnewAtProxyFence;
    /// What its relaxed waits would have told it.
    std::shared_ptr<const VectorClock> Withheld;
  };

  /// A barrier that happens only if `Conditions` hold.
  struct GuardedWait {
    llvm::SmallVector<Term, 4> Conditions;
    uint32_t Step = 0;
    Held Holds = Held::None;
  };

  struct Block {
    uint32_t Waited = 0; ///< At its last barrier for all threads.
    uint8_t Phase = 0;
    const Event *LastBarrier = nullptr;
    VectorClock AtExit;
  };

  [[nodiscard]] unsigned member() const { return *Running; }
  [[nodiscard]] unsigned memberOf(const Epoch &Old) const {
    return Old.Block - FirstBlock;
  }
  [[nodiscard]] size_t threadOf(unsigned Rank) const {
    return (member() * Stride) + Rank;
  }
  [[nodiscard]] size_t threadOf(const Epoch &Old) const {
    return (memberOf(Old) * Stride) + Old.Rank;
  }
  [[nodiscard]] size_t agentOfBlock(unsigned Member) const {
    return Threads.size() + Member;
  }
  Groups &groupsOf(unsigned Rank, Queue Of);
  [[nodiscard]] llvm::ArrayRef<Completion>
  completionsOf(const Epoch &Old) const;

  void take(const Event &E, const LaneSet &Who);
  // SureOrder.cpp
  void takeIfSure(const Event &E, const Activity &Who);
  void mayWait(const Barrier &B, const Activity &Who);

  void wait(const Barrier &B, const LaneSet &Who);
  void fence(const Fence &F, const LaneSet &Who);
  void fenceProxy(const ProxyFence &F, const LaneSet &Who);
  void learn(const LaneSet &Who, const VectorClock &From,
             std::shared_ptr<const VectorClock> Thread::*Clock);
  [[nodiscard]] bool fenceCovers(size_t Fencer, const Epoch &Old) const;
  void waitInWarp(const Barrier &B, const LaneSet &Who);
  void waitForGroups(const GroupWait &Wait, const LaneSet &Who);
  void shareClocks(const LaneSet &Who);
  [[nodiscard]] uint32_t lastMeeting(unsigned A, unsigned B) const;
  [[nodiscard]] bool warpOrders(const Epoch &Old, uint32_t When,
                                unsigned Rank) const;
  [[nodiscard]] bool isKnownWithoutClocks(const Epoch &Old, uint32_t When,
                                          unsigned Rank) const;
  [[nodiscard]] bool isKnown(const Epoch &Old, uint32_t When,
                             unsigned Rank) const;
  [[nodiscard]] bool followsFromWaits(const Epoch &Old, unsigned Rank,
                                      PhaseEnd End) const;

  Replay &R;
  const unsigned *Running; ///< The member whose cursor runs.
  bool Lockstep;     ///< Before Volta, a warp runs one instruction at a time.
  size_t Stride = 0; ///< Between the threads of two members.
  /// If the kernel has relaxed barriers, each thread and block has a second
  /// agent, so much further on, for the time up to which its stores are
  /// published.
  size_t Published = 0;
  bool HasRelaxed = false;
  std::vector<Thread> Threads;
  std::vector<Block> Members;
  /// By warp: the steps of its proxy fences.
  std::vector<std::vector<uint32_t>> ProxyFences;
  /// By thread and lane: its last barrier for a part of its warp with that
  /// lane. Empty until there is one.
  std::vector<std::array<uint32_t, WarpSize>> PartWaited;
  /// By queue, from `Copy` to `Mma`, and by thread. Each is empty until it is
  /// used.
  std::array<std::vector<Groups>, 4> Queues;
  GuardedWait LastWait;
  /// The last for each set of conditions, of those for the whole block.
  std::vector<GuardedWait> GuardedWaits;
  std::vector<Triple> Blocks;
  unsigned FirstBlock = 0;
  uint32_t Step = 0, Started = 0, Agents = 0;
  uint32_t Settled = 0;  ///< Every ordinary access before this is known to all.
  uint32_t Forgiven = 0; ///< At the last barrier of an unknown kind.
  bool HasClocks = false;
  mutable size_t LastFencer = 0;
};

} // namespace cudatidy
