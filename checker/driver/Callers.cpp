#include "driver/Callers.h"

#include "findings/GapText.h"
#include "findings/Reporter.h"
#include "frontend/SourceFiles.h"

#include "clang/Basic/FileManager.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// A function is checked under at most this many calls from other units.
constexpr size_t MostCallers = 12;

ReportedGap gapAt(const ForeignCall &Call) {
  ReportedGap Left =
      describe({.Is = Gap::Kind::ManyCalls, .Subject = Call.Name});
  Left.Function = Call.QualifiedName;
  const Spot &At = Call.Chain.front().At;
  if (const std::string Text = sourceText(At.File); At.Begin < Text.size()) {
    clang::SourceManagerForFile File(At.File, Text);
    clang::SourceManager &Sources = File.get();
    Left.At = locate(
        {&Sources, Sources.getComposedLoc(Sources.getMainFileID(), At.Begin)});
  }
  return Left;
}

} // namespace

void receiveCalls(Task &T) {
  auto Callers = T.Callers;
  sort(Callers, [](const auto &A, const auto &B) {
    return A.first->Work < B.first->Work;
  });
  // A header's wrapper is in every unit that includes it, with nothing known of
  // its parameters. Those that call it know better.
  StringSet<> Used;
  for (const Task *From : make_first_range(Callers))
    for (const ForeignCall &Call : From->Result.Calls)
      if (!Call.FromUnusedCode)
        Used.insert(Call.Symbol);
  const size_t Limit = MostCallers * T.Configured.Own.Budget.value_or(1);
  StringMap<std::set<std::string>> Taken;
  for (const auto &[From, Through] : Callers)
    for (const ForeignCall &Call : From->Result.Calls) {
      if (!Through->Called.contains(Call.Name) ||
          (Call.FromUnusedCode && Used.contains(Call.Symbol)))
        continue;
      std::set<std::string> &Known = Taken[Call.Symbol];
      if (!Known.insert(encodeValues(Call)).second)
        continue;
      if (Known.size() > Limit)
        T.CallsLeftOut.push_back(gapAt(Call));
      else
        T.Work.Callers.emplace_back(Call).HasOneDefiner =
            Through->Called.at(Call.Name);
    }
}

} // namespace cudatidy
