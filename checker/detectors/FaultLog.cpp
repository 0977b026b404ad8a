#include "detectors/Detectors.h"

namespace cudatidy {

/// More than this say nothing new.
constexpr size_t MostFaults = 256;

void FaultLog::add(Fault F, const Activity &Who, const Triple &Block) {
  const bool IsNew = Seen.insert({F.At, static_cast<unsigned>(F.Is)}).second;
  if (!IsNew)
    if (const auto Old = llvm::find_if(
            Faults, [&](const Fault &Known) { return Known.repeats(F); });
        Old != Faults.end()) {
      Old->BetweenWarps |= F.BetweenWarps;
      return;
    }
  if (Faults.size() >= MostFaults)
    return;
  F.Block = Block;
  F.Assumes.add(Assumption::DataBranch, Who.ByData);
  Faults.push_back(F);
}

void FaultLog::addGap(Gap::Kind Is, const Event &At) {
  const auto *A = llvm::dyn_cast<Access>(&At);
  if (SeenGaps.insert({A ? A->Target : nullptr, static_cast<unsigned>(Is)})
          .second)
    Gaps.push_back({Is, &At});
}

void FaultLog::addIfUsed(const Fault &F, llvm::ArrayRef<Term> Sources,
                         const LaneSet &Threads) {
  R.NeedsValues |= !Sources.empty();
  if (!R.WithValues || std::ssize(Traced) >= MostTracers)
    return;
  Traced.push_back(F);
  for (const Term Source : Sources)
    R.Values.overwrite(Source, NoValue + std::ssize(Traced), Threads);
}

void FaultLog::checkUses(const Access &Store, const Activity &Who) {
  if (Traced.empty() || !Store.Value || !isGlobal(Store))
    return;
  const Column &Stored = R.Values[Store.Value];
  if (!Stored.Holes)
    return;
  Who.Sure.forEach([&](unsigned Rank) {
    if (!isHole(Stored[Rank]) || Stored[Rank] == NoValue)
      return;
    Fault F = Traced[Stored[Rank] - NoValue - 1];
    F.Other = &Store;
    if (!has(F.Is, *F.At))
      add(F, Who);
  });
}

} // namespace cudatidy
