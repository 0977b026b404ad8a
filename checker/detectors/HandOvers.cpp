#include "detectors/HandOvers.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

constexpr size_t MostEntries = 4096; ///< For each block.

LaneSet warpsOf(LaneSet Threads) {
  for (unsigned Warp = 0; Warp < LaneSet::Warps; ++Warp)
    Threads.warp(Warp) = Threads.warp(Warp) != 0 ? ~0U : 0;
  return Threads;
}

} // namespace

/// The threads that one access is ordered with, as the log is read away from
/// it.
class HandOvers::Walk {
public:
  Walk(const HandOvers &Owner, const Epoch &From, Reach Needed, bool Forwards,
       bool ToSignals)
      : Owner(Owner), Needed(Needed), Forwards(Forwards), ToSignals(ToSignals),
        InFlight(Forwards && From.By->Async == Queue::BulkWrite) {
    Reached.add(From.Rank);
    if (Owner.R.Time.isLockstep())
      Reached = warpsOf(Reached);
    Found.Unclear = Forwards && From.By->isAsync() && !InFlight;
  }

  /// Says whether what lies beyond \p Next can matter.
  bool pass(const Entry &Next) {
    if (const auto *A = dyn_cast<Access>(Next.What)) {
      if ((ToSignals ? A->writes() : Owner.Signalling.polls(*A)) &&
          (Needed == Reach::Block || isGlobal(*A) || A->Peer))
        link(*A, Next);
      if (Forwards && Owner.Signalling.spinsOn(*A))
        for (Link &Earlier : llvm::make_second_range(Found.ByAddress))
          Earlier.Answered |= Earlier.By != A;
    } else if (const auto *Groups = dyn_cast<GroupWait>(Next.What)) {
      InFlight &= Groups->Of != Queue::BulkWrite || !(Next.Who & Reached).any();
    } else if (const auto *Orders = dyn_cast<Fence>(Next.What)) {
      if (!InFlight && Orders->Scope >= Needed &&
          (Forwards ? Orders->Releases : Orders->Acquires))
        Fenced = Fenced | (Reached & Next.Who);
    } else {
      return meet(*Next.What, Next.Who);
    }
    return true;
  }

  Links Found;

private:
  bool meet(const Event &E, const LaneSet &Who) {
    const auto *Wait = dyn_cast<Barrier>(&E);
    const auto *Meeting = dyn_cast<Rendezvous>(&E);
    const bool OfWarp = !involvesOtherWarps(E);
    // No such barrier lies between two accesses of a block that conflict.
    if (Needed == Reach::Block && Wait && Wait->Among != Barrier::Scope::Group)
      return false;
    Found.Unclear |=
        (Needed == Reach::Block && !OfWarp) || (Meeting && !Meeting->Id);
    for (LaneSet *Threads : {&Reached, &Fenced})
      if (const LaneSet Met = *Threads & Who; Met.any() && !InFlight)
        *Threads = OfWarp ? *Threads | warpsOf(Met)
                          : LaneSet::below(MaxThreadsPerBlock);
    return true;
  }

  void link(const Access &A, const Entry &Next) {
    Found.Unclear |= bool(A.Peer);
    const bool OnePlace = Next.Offsets.isUniform() || Next.Offsets.FromData;
    for (const auto &[Is, Threads] : {std::pair(Link::Apart, Next.Who),
                                      {Link::Unfenced, Next.Who & Reached},
                                      {Link::Fenced, Next.Who & Fenced}})
      (void)Threads.find([&](unsigned Rank) {
        const int64_t Offset =
            Next.Offsets.FromData ? NoValue : Next.Offsets[Rank];
        Link &Best = Found.ByAddress[{&A.Target->bytes(), Offset}];
        // The next use of a barrier made of atomics cannot make up for this
        // one.
        const bool IsNextUse = Best.Answered && Best.By->At == A.At;
        // Looking back for a signal, only the last one counts.
        const bool IsOlder = ToSignals && !Forwards;
        if (const Link Own = {InFlight ? Link::InFlight : Is, &A};
            !Best.By || (Best.Is < Own.Is && !IsNextUse && !IsOlder))
          Best = Own;
        return OnePlace;
      });
  }

  const HandOvers &Owner;
  const Reach Needed;
  const bool Forwards, ToSignals;
  bool InFlight;
  LaneSet Reached, Fenced;
};

void HandOvers::see(const Event &E, const LaneSet &Who) {
  const auto *A = dyn_cast<Access>(&E);
  const bool Matters = A ? A->Target && Signalling.isPolled(*A->Target) &&
                               (A->writes() || Signalling.polls(*A))
                         : llvm::isa<Fence, Barrier, WarpOperation, Rendezvous,
                                     Mbarrier, GroupWait>(E);
  if (!Matters)
    return;
  const Epoch Now = R.Time.now(A, 0);
  if (std::vector<Entry> &Log = Logs[Now.Block]; Log.size() < MostEntries)
    Log.push_back({&E, Now.Step, Who, A ? R.Values[A->Offset] : Column()});
}

HandOvers::Links HandOvers::follow(const Epoch &From, Reach Needed,
                                   bool Forwards, bool ToSignals) {
  const llvm::ArrayRef<Entry> Log = Logs[From.Block];
  const size_t Before =
      std::ranges::lower_bound(Log, From.Step, {}, &Entry::Step) - Log.begin();
  Walk Order(*this, From, Needed, Forwards, ToSignals);
  auto Passes = [&](const Entry &Next) {
    return Next.Step == From.Step || Order.pass(Next);
  };
  if (Forwards)
    (void)llvm::all_of(Log.drop_front(Before), Passes);
  else
    (void)llvm::all_of(llvm::reverse(Log.take_front(Before)), Passes);
  Order.Found.Unclear |=
      Log.size() == MostEntries || R.Kernel.HasUnknownBarrier;
  R.Values.Work += 8 * std::ssize(Log);
  return std::move(Order.Found);
}

HandOvers::Match HandOvers::match(const Links &Signals, const Links &Polls) {
  auto Rank = [](const Match &M) {
    return std::pair(M.weakest(), M.Signal.Is + M.Poll.Is);
  };
  Match Best;
  for (const auto &[Address, Signal] : Signals.ByAddress)
    if (const auto Poll = Polls.ByAddress.find(Address);
        Poll != Polls.ByAddress.end())
      if (const Match Own = {Signal, Poll->second, !isHole(Address.second)};
          !Best.Signal.By || Rank(Best) < Rank(Own))
        Best = Own;
  return Best;
}

HandOver HandOvers::judge(const Match &Found, const Access &Second) const {
  const auto &[Signal, Poll, Exact] = Found;
  if (!Signal.By ||
      !(Signalling.mayGuard(Second) || Signalling.spinsOn(*Poll.By)))
    return {HandOver::MayOrder};
  constexpr std::array Flaws = {HandOver::NoGroupWait, HandOver::NoBarrier,
                                HandOver::NoFence};
  if (Signal.Is != Link::Fenced)
    return {Flaws[Signal.Is], Signal.By};
  if (Poll.Is == Link::Apart)
    return {HandOver::NotPassedOn, Poll.By};
  // Only a plain load can be served by a stale cache or be hoisted. The
  // manual's own example draws a ticket with no fence after it.
  const bool MayBeStale = Second.How == Access::Mode::Read && !Second.Volatile;
  const bool Spins = Signalling.spinsOn(*Poll.By);
  if (Poll.Is == Link::Unfenced && MayBeStale && Spins)
    return {HandOver::NoAcquire, Poll.By};
  const bool Acquired = Poll.Is == Link::Fenced || (!Spins && !MayBeStale);
  return {Exact && Acquired ? HandOver::Orders : HandOver::MayOrder};
}

/// Every block is replayed as the winner of a ticket, which only one is.
HandOver HandOvers::judgeWon(const Access &Other, const Links &OwnPolls,
                             const Links &Polls, HandOver Otherwise) const {
  const bool DrawsIt = Signalling.polls(Other) && !OwnPolls.ByAddress.empty();
  const bool AlsoWon = Signalling.isWon(Other) && match(OwnPolls, Polls).Exact;
  return DrawsIt || AlsoWon ? HandOver{HandOver::Orders} : Otherwise;
}

/// The signal that \p Polls wait for, if \p Write comes after it and before no
/// other. Where the other thread replies, that may be what orders them, unless
/// both take a lock.
HandOver HandOvers::findEarlySignal(const Epoch &Write, Reach Needed,
                                    const Links &Polls, bool HasReply) {
  const auto [Signal, Poll, Exact] = match(
      follow(Write, Needed, /*Forwards=*/false, /*ToSignals=*/true), Polls);
  if (!Exact || !Signalling.showsAllPolls() || !Signalling.spinsOn(*Poll.By) ||
      Signalling.polls(*Signal.By))
    return {};
  const bool Unlocks = Poll.By->writes() && Signal.By->Exchanges &&
                       Poll.By->Index < Signal.By->Index &&
                       Poll.By->Offset == Signal.By->Offset;
  return !HasReply || Unlocks ? HandOver{HandOver::TooEarly, Signal.By}
                              : HandOver();
}

HandOver HandOvers::between(const Epoch &Write, const Epoch &Other) {
  const Reach Needed = R.Time.reachBetween(Write, Other);
  const auto SignalsAfter = [&](const Epoch &From) {
    return follow(From, Needed, /*Forwards=*/true, /*ToSignals=*/true);
  };
  const auto PollsBefore = [&](const Epoch &From) {
    return follow(From, Needed, /*Forwards=*/false, /*ToSignals=*/false);
  };
  const Links Signals = SignalsAfter(Write), Polls = PollsBefore(Other);
  const Links Replies = SignalsAfter(Other), OwnPolls = PollsBefore(Write);
  if (Signals.Unclear || Polls.Unclear || Replies.Unclear || OwnPolls.Unclear)
    return {HandOver::MayOrder};
  if (Polls.ByAddress.empty() && OwnPolls.ByAddress.empty())
    return {Signalling.showsAllPolls() ? HandOver::None : HandOver::MayOrder};

  const Match Forwards = match(Signals, Polls),
              Backwards = match(Replies, OwnPolls);
  const HandOver Reply = judge(Backwards, *Write.By);
  const HandOver Fallback = {Reply.Is == HandOver::Orders ? HandOver::Orders
                                                          : HandOver::MayOrder};
  if (Signalling.isWon(*Write.By))
    return judgeWon(*Other.By, OwnPolls, Polls, Fallback);
  if (const HandOver Early =
          Signals.ByAddress.empty()
              ? findEarlySignal(Write, Needed, Polls,
                                Backwards.Signal.By != nullptr)
              : HandOver();
      Early.Signal)
    return Early;
  if (!Forwards.Signal.By)
    return Other.By->writes() ? Reply : Fallback;
  // Two writes may come in either order, but a read is usually meant to come
  // second.
  if (Other.By->writes() && Backwards.Signal.By &&
      (!Reply.Signal || Forwards.weakest() < Backwards.weakest()))
    return Reply;
  if (Forwards.weakest() <= Link::Apart && Backwards.weakest() > Link::Apart)
    return Fallback;
  return judge(Forwards, *Other.By);
}

} // namespace cudatidy
