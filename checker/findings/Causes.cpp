#include "findings/Causes.h"

#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// Of one unit, about a screenful; the rest are counted.
constexpr size_t MostFunctions = 25;

bool isAboutWholeFile(const Problem &P) {
  return !P.At.File.empty() && P.At.Line == 0;
}

/// What \p P has in common with the others of its cause. One unknown name is
/// one cause wherever it is used, but two missing semicolons are two.
Problem essenceOf(const Problem &P) {
  static const Regex QuotedName("'[A-Za-z_][^']*'");
  if (!P.Remedy.empty())
    return {{}, P.Remedy};
  return P.At.Line == 0 || QuotedName.match(P.Message) ? Problem{{}, P.Message}
                                                       : P;
}

class Grouper {
public:
  void add(ArrayRef<Problem> Unit) {
    const size_t Before = Causes.size();
    size_t Functions = 0;
    for (const Problem &P : Unit) {
      if (!Seen.insert(P).second)
        continue;
      if (!P.Follows)
        group(P, Unit);
      // A unit that has only known causes is summed up by its verdict.
      else if (Causes.size() > Before && ++Functions <= MostFunctions)
        Causes.push_back({P});
      else if (Functions > 0)
        Causes.back().Others.push_back(P.At);
    }
  }

  std::vector<Cause> Causes;

private:
  void group(const Problem &P, ArrayRef<Problem> Unit) {
    std::set<Problem> Key = {essenceOf(P)};
    // The verdict on a file sums up the unit's other problems.
    if (isAboutWholeFile(P))
      for (const Problem &Other : Unit)
        if (!isAboutWholeFile(Other) && !Other.Follows)
          Key.insert(essenceOf(Other));
    const auto [Slot, IsNew] = Known.try_emplace(Key, Causes.size());
    if (IsNew)
      Causes.push_back({P});
    else
      Causes[Slot->second].Others.push_back(P.At);
  }

  std::map<std::set<Problem>, size_t> Known;
  std::set<Problem> Seen;
};

} // namespace

std::vector<Cause> byCause(ArrayRef<std::vector<Problem>> Units) {
  Grouper All;
  for (const std::vector<Problem> &Unit : Units)
    All.add(Unit);
  return std::move(All.Causes);
}

} // namespace cudatidy
