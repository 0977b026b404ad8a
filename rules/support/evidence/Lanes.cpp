// What the pictures of kernels and of streams share.
#include "findings/Wording.h"
#include "support/evidence/Evidence.h"

namespace cudatidy {

void appendCalls(std::vector<Note> &Path, const Event &E,
                 FindingBuilder &Finding) {
  const size_t Start = Path.size();
  for (const CallSite *Link = Finding.frameOf(E).Via; Link; Link = Link->Caller)
    if (Link->At.isValid())
      Path.push_back({locate(Link->At), "calls '" + Link->Name + "'"});
  std::reverse(Path.begin() + static_cast<ptrdiff_t>(Start), Path.end());
}

unsigned laneNamed(Evidence &Shown, const std::string &Name) {
  if (!llvm::is_contained(Shown.Lanes, Name))
    Shown.Lanes.push_back(Name);
  return llvm::find(Shown.Lanes, Name) - Shown.Lanes.begin();
}

std::vector<size_t> worthShowing(llvm::ArrayRef<Moment::Part> Parts,
                                 size_t Before) {
  std::set<size_t> Kept;
  size_t Last = 0;
  for (const auto [Index, Plays] : llvm::enumerate(Parts)) {
    if (Plays == Moment::Part::Context)
      continue;
    Last = Index;
    const size_t Reach = Plays == Moment::Part::Fault ? Before : Before / 2;
    for (size_t Near = Index - std::min(Index, Reach); Near <= Index + 2;
         ++Near)
      Kept.insert(Near);
  }
  return {Kept.begin(), Kept.upper_bound(Last)};
}

Moment omission(size_t Count) {
  return {.Is = Moment::Kind::Omitted,
          .Text = grouped(static_cast<int64_t>(Count)) +
                  (Count == 1 ? " more step" : " more steps")};
}

} // namespace cudatidy
