#include "driver/project/Definers.h"

#include "driver/project/Database.h"

#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace cudatidy {
namespace {

using Definition = FileOutline::Definition;
using Names = std::set<StringRef>;

Names usedIn(const FileOutline &Own) {
  Names Used;
  for (const Definition &D : Own.Definitions)
    Used.insert(D.Uses.begin(), D.Uses.end());
  return Used;
}

/// What a function keeps in a static local is not known to its callers, so its
/// unit is not worth a parse.
bool isWorthImporting(const Definition &D) {
  return D.IsExternal && !D.IsKernel && !is_contained(D.Uses, "static");
}

} // namespace

std::pair<size_t, ptrdiff_t> kinship(const Job &Caller, const Job &Callee) {
  auto MacrosOf = [](const Job &Work) {
    Names Macros;
    for (const StringRef Word : Work.Command.CommandLine)
      if (Word.starts_with("-D"))
        Macros.insert(Word);
    return Macros;
  };
  const Names A = MacrosOf(Caller), B = MacrosOf(Callee);
  return {sharedFolders(Caller.File, Callee.File),
          -std::ssize(set_difference(A, B)) - std::ssize(set_difference(B, A))};
}

bool mayNeedDefiners(const Job &Work, const FileOutline &Own,
                     IncludeScanner &Scanner) {
  Names Wanted = usedIn(Own);
  for (const StringRef File : Scanner.filesOf(Work).keys())
    for (const Definition &D : Scanner.outlineOf(File).Definitions)
      Wanted.erase(D.Name);
  return any_of(Scanner.filesOf(Work).keys(), [&](StringRef File) {
    return any_of(Scanner.outlineOf(File).Prototypes.keys(),
                  [&](StringRef Name) { return Wanted.contains(Name); });
  });
}

DefinerIndex::DefinerIndex(ArrayRef<Job> Units, UnitOutlines &Outlines)
    : Units(Units), Outlines(Outlines) {
  for (const auto [I, Work] : enumerate(Units))
    if (const FileOutline &Own = Outlines.of(Work); Work.Role == FileRole::Unit)
      for (const Definition &D : Own.Definitions)
        if (D.IsExternal)
          ByName[D.Name].insert(I);
}

std::vector<Definer> DefinerIndex::of(size_t Caller,
                                      IncludeScanner &Scanner) const {
  const Job &From = Units[Caller];
  std::map<Job, std::vector<std::string>> Found;
  for (const StringRef Name : usedIn(Outlines.of(From))) {
    const auto Known = ByName.find(Name);
    if (Known == ByName.end())
      continue;
    std::map<std::pair<size_t, ptrdiff_t>, std::set<Job>> Ranked;
    for (const size_t I : Known->second)
      if (!Scanner.filesOf(From).contains(Units[I].File) &&
          !(Outlines.of(From).HasMain && Outlines.of(Units[I]).HasMain))
        Ranked[kinship(From, Units[I])].insert(Units[I]);
    if (Ranked.empty())
      continue;
    const std::set<Job> &Best = Ranked.rbegin()->second;
    if (Best.begin()->File == Best.rbegin()->File &&
        any_of(Outlines.of(*Best.begin()).Definitions,
               [&](const Definition &D) {
                 return D.Name == Name && isWorthImporting(D);
               }))
      Found[*Best.begin()].push_back(Name.str());
  }
  std::vector<Definer> All;
  All.reserve(Found.size());
  for (const auto &[Work, Functions] : Found)
    All.push_back({Work.Command, Functions});
  return All;
}

} // namespace cudatidy
