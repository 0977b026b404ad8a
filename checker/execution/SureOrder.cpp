// The order in a replay that stands for every launch. A search for faults takes
// a wait that may happen to happen; a proof counts only one that must.
#include "execution/Replay.h"
#include "logic/Rewrite.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

bool isUnder(const Event &E, llvm::ArrayRef<Term> Conditions) {
  const llvm::SmallVector<Term, 8> Own = conjuncts(E.Guard);
  return llvm::all_of(Conditions,
                      [&](Term Part) { return llvm::is_contained(Own, Part); });
}

} // namespace

void Order::takeIfSure(const Event &E, const Activity &Who) {
  const auto *Wait = dyn_cast<Barrier>(&E);
  const auto *ForGroups = dyn_cast<GroupWait>(&E);
  if (Wait)
    mayWait(*Wait, Who);
  else if (R.World.RunsCursors && !llvm::isa<WarpOperation>(E) &&
           !(ForGroups && ForGroups->Spared &&
             R.Values[ForGroups->Spared].Holes))
    take(E, Who.Sure);
}

void Order::mayWait(const Barrier &B, const Activity &Who) {
  const bool OfWarps = B.Among == Barrier::Scope::Group;
  LastWait = {.Step = Step};
  if (B.Among == Barrier::Scope::Unknown ||
      (OfWarps && (B.GroupSize < WarpSize || B.Mask)))
    return;
  if (R.World.RunsCursors) {
    if (OfWarps || !((R.Now.Threads & R.live(member())) - Who.Sure).any())
      wait(B, Who.Sure);
    return;
  }
  const LaneSet All = LaneSet::below(R.Values.count());
  LastWait.Holds = OfWarps ? Held::Warps : Held::Block;
  for (const Term Part : conjuncts(B.Guard))
    if (R.Values.truth(Part).first != All)
      LastWait.Conditions.push_back(Part);
  if (OfWarps || LastWait.Conditions.empty() || Who.Possible != All)
    return;
  std::erase_if(GuardedWaits, [&](const GuardedWait &Old) {
    return Old.Conditions == LastWait.Conditions;
  });
  GuardedWaits.push_back(LastWait);
}

Order::Held Order::heldAfter(const Epoch &Old, unsigned Since) const {
  // The access was made under the same conditions, in the rounds that still
  // run.
  const bool IsCertain =
      Old.Step < LastWait.Step && isUnder(*Old.By, LastWait.Conditions) &&
      llvm::all_of(
          LastWait.Conditions,
          [&](Term Part) {
            return !Part.has(OnDeviceLoop) ||
                   Part.depth() >= R.Now.RoundStarts.size() ||
                   Since >= R.Now.RoundStarts[Part.depth()];
          });
  return IsCertain ? LastWait.Holds : Held::None;
}

bool Order::hasGuardedWaitSince(const Epoch &Old, const Event *New) const {
  return llvm::any_of(GuardedWaits, [&](const GuardedWait &Wait) {
    return Old.Step < Wait.Step && (!New || isUnder(*New, Wait.Conditions));
  });
}

} // namespace cudatidy
