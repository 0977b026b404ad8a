#include "findings/Causes.h"

#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudatidy {
namespace {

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

} // namespace

std::vector<Cause> byCause(ArrayRef<std::vector<Problem>> Units) {
  std::vector<Cause> Causes;
  std::map<std::set<Problem>, size_t> Known;
  std::set<Problem> Seen;
  for (const std::vector<Problem> &Unit : Units)
    for (const Problem &P : Unit) {
      if (!Seen.insert(P).second)
        continue;
      std::set<Problem> Key = {essenceOf(P)};
      // The verdict on a file sums up the unit's other problems.
      if (isAboutWholeFile(P))
        for (const Problem &Other : Unit)
          if (!isAboutWholeFile(Other))
            Key.insert(essenceOf(Other));
      const auto [Slot, IsNew] = Known.try_emplace(Key, Causes.size());
      if (IsNew)
        Causes.push_back({P});
      else
        Causes[Slot->second].Others.push_back(P.At);
    }
  return Causes;
}

} // namespace cudatidy
