#include "execution/Order.h"

#include "logic/Invariant.h"

using llvm::dyn_cast;

namespace cudatidy {

Order::Order(Replay &R)
    : R(R), Lockstep(R.Kernel.Code.Device->Archs.back() < Arch{70}) {}

void Order::startBlock() {
  invariant(Blocks.size() <= std::numeric_limits<uint8_t>::max(),
            "an epoch can name its block");
  Blocks.push_back(R.Block);
  BlockWaited = BlockStart = ++Step;
  Phase = 0;
  LastBarrier = nullptr;
  Commits.clear();
  Completions.clear();
}

void Order::see(const Event &E, const Activity &Who) {
  ++Step;
  if (const auto *Wait = dyn_cast<Barrier>(&E)) {
    wait(*Wait, Who.Possible);
  } else if (llvm::isa<CopyCommit>(E)) {
    // Groups are counted for the whole block, which errs towards order.
    Commits.push_back(Step);
  } else if (const auto *Copies = dyn_cast<CopyWait>(&E)) {
    if (Copies->ForAll)
      complete(Step);
    else if (Copies->Spared < std::ssize(Commits))
      complete(Commits.rbegin()[Copies->Spared]);
  } else if (llvm::isa<WarpOperation>(E)) {
    Who.Possible.forEach([&](unsigned Rank) { Threads[Rank].Met = Step; });
  }
}

void Order::miss(const Event &E) {
  if (llvm::isa<CopyCommit, CopyWait>(E))
    complete(++Step);
  else if (llvm::isa<Barrier>(E))
    see(E, {.Possible = LaneSet::below(R.Values.count())});
}

void Order::complete(uint32_t Before) {
  if (Completions.empty() || Completions.back().Covers < Before)
    Completions.push_back({Step, Before});
}

uint32_t Order::landing(const Epoch &Copy) const {
  const auto First =
      std::ranges::upper_bound(Completions, Copy.Step, {}, &Completion::Covers);
  return First == Completions.end() ? Never : First->Step;
}

void Order::wait(const Barrier &B, const LaneSet &Who) {
  if (B.Among == Barrier::Scope::Group && B.GroupSize <= WarpSize) {
    waitInWarp(B, Who);
  } else if (B.Among == Barrier::Scope::Group) {
    TileSize = std::max(TileSize, B.GroupSize);
    Who.forEach([&](unsigned Rank) { Threads[Rank].TileWaited = Step; });
  } else {
    if (B.Among == Barrier::Scope::Unknown)
      complete(Step);
    BlockWaited = ++Step;
    LastBarrier = &B;
    Phase = (Phase + (B.Among == Barrier::Scope::Grid ? 1 : 0)) % 128;
  }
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
      Threads[Rank].WarpWaited = Step;
      return;
    }
    PartWaited.resize(llvm::alignTo(R.Values.count(), WarpSize));
    for (; Mask != 0; Mask &= Mask - 1)
      PartWaited[Rank][std::countr_zero(Mask)] = Step;
  });
}

/// The last step by which two lanes of a warp had each waited for the other.
uint32_t Order::lastMeeting(unsigned A, unsigned B) const {
  auto Waited = [&](unsigned Rank, unsigned For) {
    return std::max(Threads[Rank].WarpWaited,
                    PartWaited.empty() ? 0 : PartWaited[Rank][For % WarpSize]);
  };
  return std::min(Waited(A, B), Waited(B, A));
}

bool Order::groupOrders(const Epoch &Old, uint32_t Landed,
                        unsigned Rank) const {
  if (Landed < Threads[Rank].TileWaited &&
      Old.Rank / TileSize == Rank / TileSize)
    return true;
  if (Old.Rank / WarpSize != Rank / WarpSize)
    return false;
  if ((Lockstep && Old.Step != Step) || Landed < lastMeeting(Old.Rank, Rank))
    return true;
  // A shuffle orders no memory, but a load whose value it passes on is done.
  if (!Old.By->writes() &&
      Landed < std::min(Threads[Old.Rank].Met, Threads[Rank].Met))
    return true;
  // Masks that overlap pass order on.
  const unsigned First = Rank - (Rank % WarpSize);
  for (unsigned Via = First; !PartWaited.empty() && Via < First + WarpSize;
       ++Via)
    if (Landed < std::min(lastMeeting(Old.Rank, Via), lastMeeting(Via, Rank)))
      return true;
  return false;
}

} // namespace cudatidy
