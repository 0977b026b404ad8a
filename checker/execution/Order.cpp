#include "execution/Order.h"

#include "execution/Replay.h"
#include "logic/Invariant.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

size_t indexOf(Queue Of) {
  return static_cast<size_t>(Of) - static_cast<size_t>(Queue::Copy);
}

bool mayNotPublish(const Event &E) {
  const auto *Step = dyn_cast<Mbarrier>(&E);
  const auto *Meeting = dyn_cast<Rendezvous>(&E);
  return (Meeting && Meeting->Relaxed) ||
         (Step && (Step->Relaxed ||
                   (Step->Peer && Step->Does == Mbarrier::Operation::Arrive &&
                    Step->Scope == Reach::Block)));
}

} // namespace

void VectorClock::forget(size_t First, size_t End) {
  for (size_t Agent = First; Agent < std::min(End, Times.size()); ++Agent)
    Times[Agent] = 0;
}

void VectorClock::raise(size_t Agent, uint32_t Time) {
  if (Agent >= Times.size())
    Times.resize(Agent + 1);
  Times[Agent] = std::max(Times[Agent], Time);
}

void VectorClock::join(const VectorClock &Other) {
  Times.resize(std::max(Times.size(), Other.Times.size()));
  std::ranges::transform(Other.Times, Times, Times.begin(),
                         [](uint32_t A, uint32_t B) { return std::max(A, B); });
}

Order::Order(Replay &R)
    : R(R), Running(&R.Now.Member),
      Lockstep(!R.World.Abstract &&
               R.Kernel.Code.Device->Archs.back() < Arch{70}),
      HasRelaxed(R.Kernel.IsConcurrent &&
                 llvm::any_of(R.Kernel.Code.Events.all(), mayNotPublish)) {}

void Order::start() {
  FirstBlock = Blocks.size();
  for (unsigned Member = 0; Member < R.members(); ++Member)
    Blocks.push_back(R.blockOf(Member));
  invariant(Blocks.size() <= std::numeric_limits<uint8_t>::max(),
            "an epoch can name its block");
  Settled = Started = ++Step;
  Stride = llvm::alignTo(R.Values.count(), WarpSize);
  Threads.assign(Stride * R.members(), {});
  Members.assign(R.members(), {.Waited = Started});
  Published = HasRelaxed ? agentOfBlock(R.members()) : 0;
  Agents = Published + agentOfBlock(R.members());
  Queues = {};
  ProxyFences.assign(Threads.size() / WarpSize, {});
  GuardedWaits.clear();
  HasClocks = false;
}

Epoch Order::now(const Access *A, unsigned Rank) const {
  return {A, Step, static_cast<uint16_t>(Rank),
          static_cast<uint8_t>(FirstBlock + member()), Members[member()].Phase};
}

void Order::see(const Event &E, const Activity &Who) {
  ++Step;
  if (!llvm::isa<Access>(E))
    R.World.Abstract ? takeIfSure(E, Who) : take(E, Who.Possible);
}

void Order::take(const Event &E, const LaneSet &Who) {
  if (const auto *Wait = dyn_cast<Barrier>(&E))
    wait(*Wait, Who);
  else if (const auto *Closes = dyn_cast<Commit>(&E))
    Who.forEach([&](unsigned Rank) {
      groupsOf(Rank, Closes->Of).Commits.push_back(Step);
    });
  else if (const auto *ForGroups = dyn_cast<GroupWait>(&E))
    waitForGroups(*ForGroups, Who);
  else if (llvm::isa<WarpOperation>(E))
    Who.forEach([&](unsigned Rank) { Threads[threadOf(Rank)].Met = Step; });
  else if (const auto *OfProxy = dyn_cast<ProxyFence>(&E))
    fenceProxy(*OfProxy, Who);
  else if (const auto *Orders = dyn_cast<Fence>(&E); Orders && HasRelaxed)
    fence(*Orders, Who);
  else if (llvm::isa<Rendezvous, Mbarrier>(E))
    Members[member()].LastBarrier = &E;
}

void Order::fence(const Fence &F, const LaneSet &Who) {
  Who.forEach([&](unsigned Rank) {
    Thread &Own = Threads[threadOf(Rank)];
    if (F.Releases)
      std::fill_n(Own.Fenced.begin(), F.Scope == Reach::Block ? 1 : 2, Step);
    const std::shared_ptr<const VectorClock> Due =
        F.Acquires ? Own.Withheld : nullptr;
    if (!Due)
      return;
    LaneSet Alike;
    Who.forEach([&](unsigned Other) {
      if (auto &Held = Threads[threadOf(Other)].Withheld; Held == Due) {
        Alike.add(Other);
        Held.reset();
      }
    });
    acquire(Alike, *Due);
  });
}

void Order::fenceProxy(const ProxyFence &F, const LaneSet &Who) {
  Who.forEach([&](unsigned Rank) {
    Thread &Own = Threads[threadOf(Rank)];
    if (F.OfRegisters) {
      Own.RegistersFenced = Step;
      return;
    }
    if (auto &Steps = ProxyFences[threadOf(Rank) / WarpSize];
        Steps.empty() || Steps.back() != Step)
      Steps.push_back(Step);
    Own.ProxyFenced = Step;
    Own.WaitedBeforeProxyFence = Members[member()].Waited;
    Own.KnewAtProxyFence = Own.Knows;
  });
}

void Order::miss(const Event &E) {
  const auto *Closes = dyn_cast<Commit>(&E);
  const auto *ForGroups = dyn_cast<GroupWait>(&E);
  if (Closes || ForGroups) {
    GroupWait ForAll;
    ForAll.Of = Closes ? Closes->Of : ForGroups->Of;
    see(ForAll, {.Possible = R.Now.Threads});
  } else if (llvm::isa<Barrier, ProxyFence>(E)) {
    see(E, {.Possible = R.Now.Threads});
  }
}

void Order::noteExit(const LaneSet &Who) {
  ++Step;
  release(Who, Members[member()].AtExit);
}

Order::Groups &Order::groupsOf(unsigned Rank, Queue Of) {
  std::vector<Groups> &ByThread = Queues[indexOf(Of)];
  ByThread.resize(Threads.size());
  return ByThread[threadOf(Rank)];
}

void Order::waitForGroups(const GroupWait &Wait, const LaneSet &Who) {
  const Column Unknown;
  const Column &Spared = Wait.Spared ? R.Values[Wait.Spared] : Unknown;
  Who.forEach([&](unsigned Rank) {
    auto &[Commits, Completions] = groupsOf(Rank, Wait.Of);
    const bool ForAll = Spared.FromData || Spared[Rank] < 0;
    if (!ForAll && Spared[Rank] >= std::ssize(Commits))
      return;
    const uint32_t Covers = ForAll ? Step : Commits.rbegin()[Spared[Rank]];
    if (Completions.empty() || Completions.back().Covers < Covers ||
        Completions.back().End.Agent != 0)
      Completions.push_back({Covers, Step});
  });
  R.Values.Work += 4 * int64_t{Who.count()};
}

void Order::trackCopies(unsigned Rank, PhaseEnd End) {
  groupsOf(Rank, Queue::Copy)
      .Completions.push_back({.Covers = Step, .End = End});
}

void Order::release(const LaneSet &Who, VectorClock &Into, bool Publishes,
                    Reach Needed) {
  const uint32_t Waited = Members[member()].Waited;
  const size_t Scope = Needed == Reach::Block ? 0 : 1;
  const VectorClock *Last = nullptr;
  Who.forEach([&](unsigned Rank) {
    const Thread &Own = Threads[threadOf(Rank)];
    if (Own.Knows && std::exchange(Last, Own.Knows.get()) != Own.Knows.get()) {
      Into.join(*Own.Knows);
      R.Values.Work += Own.Knows->size() / 4;
    }
    auto Raise = [&](size_t Agent, uint32_t Time) {
      Into.raise(Agent, Time);
      if (HasRelaxed)
        Into.raise(Published + Agent,
                   Publishes ? Time : std::min(Time, Own.Fenced[Scope]));
    };
    Raise(threadOf(Rank), Step);
    Raise(agentOfBlock(member()), Waited);
    // It speaks for the lanes that it has waited for, too.
    const unsigned First = Rank - (Rank % WarpSize);
    for (unsigned Lane = First;
         Who.warp(Rank / WarpSize) != ~0U && Lane < First + WarpSize; ++Lane)
      Raise(threadOf(Lane),
            std::max(lastMeeting(Lane, Rank),
                     std::min(Own.Met, Threads[threadOf(Lane)].Met)));
  });
  // A store that its own thread fenced before a barrier needs no other fence.
  if (!Publishes && Who.any())
    R.live(member()).forEach([&](unsigned Rank) {
      const uint32_t Fenced = Threads[threadOf(Rank)].Fenced[Scope];
      Into.raise(Published + threadOf(Rank),
                 std::min(Fenced, std::max(Waited, Into[threadOf(Rank)])));
    });
}

void Order::acquire(const LaneSet &Who, const VectorClock &From, bool Relaxed) {
  HasClocks = true;
  if (!Relaxed) {
    learn(Who, From, &Thread::Knows);
    return;
  }
  learn(Who, From, &Thread::Withheld);
  VectorClock Bare = From;
  Bare.forget(Published, 2 * Published);
  learn(Who, Bare, &Thread::Knows);
}

void Order::learn(const LaneSet &Who, const VectorClock &From,
                  std::shared_ptr<const VectorClock> Thread::*Clock) {
  std::shared_ptr<const VectorClock> Before, After;
  Who.forEach([&](unsigned Rank) {
    std::shared_ptr<const VectorClock> &Knows = Threads[threadOf(Rank)].*Clock;
    if (!After || Knows != Before) {
      auto Joined = std::make_shared<VectorClock>(From);
      if (Knows)
        Joined->join(*Knows);
      R.Values.Work += Joined->size() / 2;
      std::tie(Before, After) = std::pair(Knows, std::move(Joined));
    }
    Knows = After;
  });
}

void Order::shareClocks(const LaneSet &Who) {
  const int First = Who.first();
  if (!HasClocks || Who.find([&](unsigned Rank) {
        return Threads[threadOf(Rank)].Knows != Threads[threadOf(First)].Knows;
      }) < 0)
    return;
  VectorClock All;
  const VectorClock *Last = nullptr;
  Who.forEach([&](unsigned Rank) {
    if (const VectorClock *Own = Threads[threadOf(Rank)].Knows.get();
        Own && std::exchange(Last, Own) != Own)
      All.join(*Own);
  });
  const auto Shared = std::make_shared<const VectorClock>(std::move(All));
  Who.forEach([&](unsigned Rank) { Threads[threadOf(Rank)].Knows = Shared; });
}

void Order::wait(const Barrier &B, const LaneSet &Who) {
  Block &Own = Members[member()];
  if (B.Among == Barrier::Scope::Group && B.GroupSize <= WarpSize) {
    waitInWarp(B, Who);
    return;
  }
  if (B.Among == Barrier::Scope::Group) {
    for (unsigned First = 0; First < Stride; First += B.GroupSize) {
      const LaneSet Tile =
          Who & (LaneSet::below(std::min<size_t>(First + B.GroupSize, Stride)) -
                 LaneSet::below(First));
      VectorClock Met;
      release(Tile, Met);
      acquire(Tile, Met);
    }
    return;
  }
  Own.LastBarrier = &B;
  if (B.Among == Barrier::Scope::Unknown) {
    Forgiven = Step;
    if (Who != R.live(member()))
      Who.forEach([&](unsigned Rank) {
        uint32_t &First = Threads[threadOf(Rank)].WaitedApart;
        First = First != 0 ? First : Step;
      });
  }
  Own.Phase = (Own.Phase + (B.Among == Barrier::Scope::Grid ? 1 : 0)) % 128;
  // Where other cursors of the block take part, their clocks have said as much.
  if (!R.holdsBlock())
    return;
  Own.Waited = Step;
  Settled = R.members() == 1 ? Step : Settled;
  shareClocks(R.Now.Threads);
}

void Order::waitInWarp(const Barrier &B, const LaneSet &Who) {
  const Column Unknown;
  const Column &Masks = B.Mask ? R.Values[B.Mask] : Unknown;
  Who.forEach([&](unsigned Rank) {
    uint32_t Mask = ~0U;
    if (!Masks.FromData && !isHole(Masks[Rank]))
      Mask = Masks[Rank];
    else if (B.GroupSize < WarpSize)
      Mask = ((1U << B.GroupSize) - 1)
             << (Rank % WarpSize / B.GroupSize * B.GroupSize);
    if (Mask == ~0U) {
      Threads[threadOf(Rank)].WarpWaited = Step;
      return;
    }
    PartWaited.resize(Threads.size());
    for (; Mask != 0; Mask &= Mask - 1)
      PartWaited[threadOf(Rank)][std::countr_zero(Mask)] = Step;
  });
  for (unsigned Warp = 0; HasClocks && Warp < Stride / WarpSize; ++Warp) {
    LaneSet Lanes;
    Lanes.warp(Warp) = Who.warp(Warp);
    shareClocks(Lanes);
  }
}

/// The last step by which two lanes of a warp had each waited for the other.
uint32_t Order::lastMeeting(unsigned A, unsigned B) const {
  auto Waited = [&](unsigned Rank, unsigned For) {
    return std::max(
        Threads[threadOf(Rank)].WarpWaited,
        PartWaited.empty() ? 0 : PartWaited[threadOf(Rank)][For % WarpSize]);
  };
  return std::min(Waited(A, B), Waited(B, A));
}

bool Order::warpOrders(const Epoch &Old, uint32_t When, unsigned Rank) const {
  if (Old.Rank / WarpSize != Rank / WarpSize)
    return false;
  if (Old.Rank == Rank || (Lockstep && Old.Step != Step) ||
      When < lastMeeting(Old.Rank, Rank))
    return true;
  // A shuffle orders no memory, but a load whose value it passes on is done.
  if (Old.By && !Old.By->writes() &&
      When < std::min(Threads[threadOf(Old)].Met, Threads[threadOf(Rank)].Met))
    return true;
  // Masks that overlap pass order on.
  const unsigned First = Rank - (Rank % WarpSize);
  for (unsigned Via = First; !PartWaited.empty() && Via < First + WarpSize;
       ++Via)
    if (When < std::min(lastMeeting(Old.Rank, Via), lastMeeting(Via, Rank)))
      return true;
  return false;
}

bool Order::covers(const VectorClock &Clock, const Epoch &Old,
                   uint32_t When) const {
  return When < Clock[threadOf(Old)] ||
         When < Clock[agentOfBlock(memberOf(Old))];
}

bool Order::isKnownWithoutClocks(const Epoch &Old, uint32_t When,
                                 unsigned Rank) const {
  return (memberOf(Old) == member() &&
          (When < Members[member()].Waited || warpOrders(Old, When, Rank))) ||
         When < Forgiven || Old.Phase != Members[member()].Phase;
}

/// Whether \p Rank knows all that the thread of \p Old had done at \p When.
bool Order::isKnown(const Epoch &Old, uint32_t When, unsigned Rank) const {
  const VectorClock *Knows = Threads[threadOf(Rank)].Knows.get();
  return isKnownWithoutClocks(Old, When, Rank) ||
         (Knows && covers(*Knows, Old, When));
}

llvm::ArrayRef<Order::Completion> Order::completionsOf(const Epoch &Old) const {
  if (Old.By->Async == Queue::Transaction ||
      Queues[indexOf(Old.By->Async)].empty())
    return {};
  const llvm::ArrayRef All =
      Queues[indexOf(Old.By->Async)][threadOf(Old)].Completions;
  const auto *First =
      std::ranges::upper_bound(All, Old.Step, {}, &Completion::Covers);
  // Later ones are no easier to know of.
  constexpr size_t MostTried = 4;
  return llvm::ArrayRef(First, All.end()).take_front(MostTried);
}

bool Order::followsFromWaits(const Epoch &Old, unsigned Rank,
                             PhaseEnd End) const {
  // Such a barrier may have held the earlier access back until after this one.
  const uint32_t Apart = Threads[threadOf(Old)].WaitedApart;
  if (Apart != 0 && Apart < Old.Step &&
      Apart != Threads[threadOf(Rank)].WaitedApart)
    return true;
  if (!Old.By->isAsync())
    return isKnown(Old, Old.Step, Rank);
  return Old.Step < Forgiven || hasSeen(Rank, End) ||
         llvm::any_of(
             completionsOf(Old),
             [&](const Completion &Done) {
               return Done.End.Agent != 0 ? hasSeen(Rank, Done.End)
                                          : isKnown(Old, Done.Step, Rank);
             });
}

bool Order::coversWarp(const VectorClock &Clock, Epoch Old) const {
  // An arrival hands on its own step.
  const unsigned First = Old.Rank - (Old.Rank % WarpSize);
  for (Old.Rank = First; Old.Rank < First + WarpSize; ++Old.Rank)
    if (covers(Clock, Old, Old.Step - 1))
      return true;
  return false;
}

bool Order::warpKnows(unsigned Rank, Epoch Old) const {
  if ((memberOf(Old) == member() && Old.Rank / WarpSize == Rank / WarpSize) ||
      isKnownWithoutClocks(Old, Old.Step, Rank))
    return true;
  const unsigned First = Rank - (Rank % WarpSize);
  for (unsigned Lane = First; Lane < First + WarpSize; ++Lane)
    if (const VectorClock *Knows = Threads[threadOf(Lane)].Knows.get();
        Knows && coversWarp(*Knows, Old))
      return true;
  return false;
}

bool Order::hasSeen(unsigned Rank, PhaseEnd End) const {
  const VectorClock *Knows = Threads[threadOf(Rank)].Knows.get();
  return End.Agent != 0 && Knows && (*Knows)[End.Agent] >= End.Time;
}

bool Order::isPublished(const Epoch &Old, unsigned Rank) const {
  if (!HasRelaxed || !Old.By || !isInThisCluster(Old) || Old.By->isAsync())
    return true;
  const VectorClock *Knows = Threads[threadOf(Rank)].Knows.get();
  return !Knows || !covers(*Knows, Old, Old.Step) ||
         isKnownWithoutClocks(Old, Old.Step, Rank) ||
         Old.Step < std::max((*Knows)[Published + threadOf(Old)],
                             (*Knows)[Published + agentOfBlock(memberOf(Old))]);
}

Reach Order::reachBetween(const Epoch &A, const Epoch &B) const {
  if (blockOf(A) == blockOf(B))
    return Reach::Block;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (const Term Blocks = R.Kernel.Code.ClusterDim[Axis];
        Blocks &&
        blockOf(A)[Axis] / Blocks.value() != blockOf(B)[Axis] / Blocks.value())
      return Reach::Device;
  return Reach::Cluster;
}

bool Order::isInFlight(const Epoch &Old) const {
  return Old.By->isAsync() &&
         (!isInThisCluster(Old) || completionsOf(Old).empty());
}

bool Order::hasHeardFrom(unsigned Member, unsigned Rank) const {
  const VectorClock *Knows = Threads[threadOf(Rank)].Knows.get();
  return Forgiven > Started || Members[member()].Phase != 0 ||
         (Knows && (*Knows)[agentOfBlock(Member)] != 0);
}

/// Whether \p Fencer had waited for \p Old by its last proxy fence.
bool Order::fenceCovers(size_t Fencer, const Epoch &Old) const {
  const Thread &Own = Threads[Fencer];
  if (Own.ProxyFenced <= Old.Step)
    return false;
  return (Fencer / Stride == memberOf(Old) &&
          Old.Step < Own.WaitedBeforeProxyFence) ||
         (Own.KnewAtProxyFence && covers(*Own.KnewAtProxyFence, Old, Old.Step));
}

bool Order::isProxyFenced(const Epoch &Old, unsigned Rank) const {
  if (Old.Step < Forgiven || fenceCovers(threadOf(Rank), Old))
    return true;
  const std::vector<uint32_t> &Steps = ProxyFences[threadOf(Old) / WarpSize];
  if (const auto Next = std::ranges::upper_bound(Steps, Old.Step);
      Next != Steps.end()) {
    Epoch Fenced = Old;
    Fenced.Step = *Next;
    if (warpKnows(Rank, Fenced))
      return true;
  }
  // Where one thread fences for many, it is usually the same each time.
  for (size_t Left = Threads.size(); Left > 0;
       --Left, LastFencer = (LastFencer + 1) % Threads.size())
    if (fenceCovers(LastFencer, Old))
      return true;
  return false;
}

} // namespace cudatidy
