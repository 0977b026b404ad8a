#include "driver/LaunchOutcome.h"

#include <sstream>

namespace cudatidy {

LaunchOutcome LaunchOutcome::of(const KernelRun &Run) {
  const Exploration &Explored = Run.explored();
  const Scenario *World = Explored.Typical.get();
  LaunchOutcome Result = {
      .BlockKnown = World
                        ? !World->TriedBlock && !World->AssumedBlock
                        : llvm::all_of(Run.Site.Block,
                                       [](Term T) { return T.is(Op::Const); }),
      .Incomplete = !Run.Code.Complete || !Explored.WithinBudget};
  for (const ReplayGap &Left : Explored.Gaps)
    Result.Gaps.push_back({Left.Is, Left.At ? int64_t{Left.At->Index} : -1});
  return Result;
}

Gap gapAt(const Launch &Site, const LaunchOutcome::PlacedGap &Left) {
  if (Left.Event < 0)
    return {Left.Is, Site.Visible ? Site.At : Place::of(*Site.Run->Kernel)};
  const Event &E = Site.Run->Events[Left.Event];
  return {Left.Is, E.At, E.Via};
}

std::string encode(llvm::ArrayRef<LaunchOutcome> Outcomes) {
  std::ostringstream Out;
  for (const auto &[BlockKnown, Incomplete, Gaps] : Outcomes) {
    Out << BlockKnown << ' ' << Incomplete << ' ' << Gaps.size() << ' ';
    for (const auto &[Is, Event] : Gaps)
      Out << static_cast<int>(Is) << ' ' << Event << ' ';
  }
  return Out.str();
}

std::vector<LaunchOutcome> decodeOutcomes(llvm::StringRef Text) {
  std::istringstream In(Text.str());
  std::vector<LaunchOutcome> Outcomes;
  size_t Gaps = 0;
  for (LaunchOutcome Next; In >> Next.BlockKnown >> Next.Incomplete >> Gaps;
       Next = {}) {
    int Is = 0;
    for (int64_t Event = 0; Next.Gaps.size() < Gaps && In >> Is >> Event;)
      Next.Gaps.push_back({static_cast<Gap::Kind>(Is), Event});
    Outcomes.push_back(Next);
  }
  return Outcomes;
}

} // namespace cudatidy
