#include "driver/Guesses.h"

#include "llvm/ADT/StringExtras.h"

namespace cudatidy {

std::vector<Finding> commonFindings(llvm::ArrayRef<GuessedInstance> Tried,
                                    const Location &Template) {
  if (Tried.empty())
    return {};
  std::string Assumed =
      "nothing instantiates this template, so this assumes '" +
      Tried.front().Name + "'";
  if (Tried.size() > 1)
    Assumed += "; the others that were tried fail too: " +
               llvm::join(llvm::map_range(Tried.drop_front(),
                                          [](const GuessedInstance &Other) {
                                            return "'" + Other.Name + "'";
                                          }),
                          ", ");
  std::vector<Finding> Common;
  for (Finding Each : Tried.front().Findings) {
    Each.Severity = std::max(Each.Severity, Level::Warning);
    const bool InAll =
        llvm::all_of(Tried.drop_front(), [&](const GuessedInstance &Other) {
          const auto Same =
              llvm::find_if(Other.Findings, [&](const Finding &F) {
                return F.At == Each.At && F.Rule == Each.Rule;
              });
          if (Same != Other.Findings.end())
            Each.Severity = std::max(Each.Severity, Same->Severity);
          return Same != Other.Findings.end();
        });
    if (!InAll)
      continue;
    // The last note is the way out.
    Each.Notes.insert(Each.Notes.end() - (Each.Notes.empty() ? 0 : 1),
                      {Template, Assumed});
    Each.Fix.clear();
    Common.push_back(std::move(Each));
  }
  return Common;
}

} // namespace cudatidy
