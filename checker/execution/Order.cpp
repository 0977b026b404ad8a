#include "execution/Order.h"

#include "execution/Replay.h"
#include "logic/Invariant.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

size_t indexOf(Queue Of) {
  return static_cast<size_t>(Of) - static_cast<size_t>(Queue::Copy);
}

} // namespace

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
      Lockstep(R.Kernel.Code.Device->Archs.back() < Arch{70}) {}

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
  Agents = agentOfBlock(R.members());
  Queues = {};
  HasClocks = false;
}

Epoch Order::now(const Access *A, unsigned Rank) const {
  return {A, Step, static_cast<uint16_t>(Rank),
          static_cast<uint8_t>(FirstBlock + member()), Members[member()].Phase};
}

void Order::see(const Event &E, const Activity &Who) {
  ++Step;
  if (llvm::isa<Access>(E) || R.World.Abstract)
    return;
  if (const auto *Wait = dyn_cast<Barrier>(&E))
    wait(*Wait, Who.Possible);
  else if (const auto *Closes = dyn_cast<Commit>(&E))
    Who.Possible.forEach([&](unsigned Rank) {
      groupsOf(Rank, Closes->Of).Commits.push_back(Step);
    });
  else if (const auto *ForGroups = dyn_cast<GroupWait>(&E))
    waitForGroups(*ForGroups, Who.Possible);
  else if (llvm::isa<WarpOperation>(E))
    Who.Possible.forEach(
        [&](unsigned Rank) { Threads[threadOf(Rank)].Met = Step; });
  else if (llvm::isa<ProxyFence>(E))
    Who.Possible.forEach(
        [&](unsigned Rank) { Threads[threadOf(Rank)].ProxyFenced = Step; });
  else if (llvm::isa<Rendezvous, Mbarrier>(E))
    Members[member()].LastBarrier = &E;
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

void Order::release(const LaneSet &Who, VectorClock &Into) {
  Into.raise(agentOfBlock(member()), Members[member()].Waited);
  const VectorClock *Last = nullptr;
  Who.forEach([&](unsigned Rank) {
    const Thread &Own = Threads[threadOf(Rank)];
    if (Own.Knows && std::exchange(Last, Own.Knows.get()) != Own.Knows.get()) {
      Into.join(*Own.Knows);
      R.Values.Work += Own.Knows->size() / 4;
    }
    Into.raise(threadOf(Rank), Step);
    // It speaks for the lanes that it has waited for, too.
    const unsigned First = Rank - (Rank % WarpSize);
    for (unsigned Lane = First;
         Who.warp(Rank / WarpSize) != ~0U && Lane < First + WarpSize; ++Lane)
      Into.raise(threadOf(Lane),
                 std::max(lastMeeting(Lane, Rank),
                          std::min(Own.Met, Threads[threadOf(Lane)].Met)));
  });
}

void Order::acquire(const LaneSet &Who, const VectorClock &From) {
  HasClocks = true;
  std::shared_ptr<const VectorClock> Before, After;
  Who.forEach([&](unsigned Rank) {
    std::shared_ptr<const VectorClock> &Knows = Threads[threadOf(Rank)].Knows;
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

/// Whether \p Rank knows all that the thread of \p Old had done at step \p
/// When.
bool Order::isKnown(const Epoch &Old, uint32_t When, unsigned Rank) const {
  if (memberOf(Old) == member() &&
      (When < Members[member()].Waited || warpOrders(Old, When, Rank)))
    return true;
  const VectorClock *Knows = Threads[threadOf(Rank)].Knows.get();
  return When < Forgiven || Old.Phase != Members[member()].Phase ||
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
  const VectorClock *Knows = Threads[threadOf(Rank)].Knows.get();
  auto HasSeen = [&](PhaseEnd Phase) {
    return Phase.Agent != 0 && Knows && (*Knows)[Phase.Agent] >= Phase.Time;
  };
  return Old.Step < Forgiven || HasSeen(End) ||
         llvm::any_of(
             completionsOf(Old),
             [&](const Completion &Done) {
               return Done.End.Agent != 0 ? HasSeen(Done.End)
                                          : isKnown(Old, Done.Step, Rank);
             });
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

bool Order::isProxyFenced(const Epoch &Old, unsigned Rank) const {
  const size_t First = threadOf(Old) - (Old.Rank % WarpSize);
  return Old.Step < Forgiven ||
         Old.Step < Threads[threadOf(Rank)].ProxyFenced ||
         std::any_of(
             Threads.begin() + First, Threads.begin() + First + WarpSize,
             [&](const Thread &Near) { return Old.Step < Near.ProxyFenced; });
}

} // namespace cudatidy
