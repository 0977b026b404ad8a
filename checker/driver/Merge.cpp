#include "driver/Merge.h"

#include "findings/GapText.h"
#include "findings/NoLint.h"

#include "clang-tidy/GlobList.h"

using namespace llvm;

namespace cudatidy {
namespace {

bool matches(const std::optional<std::string> &Pattern, StringRef Text) {
  return Pattern && !Pattern->empty() && Regex(*Pattern).match(Text);
}

bool isAskedFor(const Location &At, const Task &From) {
  return At.File == From.Work.File || is_contained(From.Work.Headers, At.File);
}

bool passesHeaderFilter(const Location &At, const Task &From) {
  if (isAskedFor(At, From))
    return true;
  return matches(From.Configured.HeaderFilterRegex, At.File) &&
         !matches(From.Configured.ExcludeHeaderFilterRegex, At.File);
}

bool passesLineFilter(const Location &At,
                      ArrayRef<clang::tidy::FileFilter> Filters) {
  return Filters.empty() || any_of(Filters, [&](const auto &Filter) {
           return StringRef(At.File).ends_with(Filter.Name) &&
                  (Filter.LineRanges.empty() ||
                   any_of(Filter.LineRanges, [&](const auto &Range) {
                     return Range.first <= At.Line && At.Line <= Range.second;
                   }));
         });
}

bool passesFilters(const Location &At, const Task &From,
                   const RunSettings &Settings) {
  return passesHeaderFilter(At, From) &&
         passesLineFilter(At, Settings.LineFilter);
}

/// What the units say of one rule at one location, for one kernel.
class Merged {
public:
  void add(const Finding &F, const Task &From) {
    const std::string Globs = From.Configured.WarningsAsErrors.value_or("");
    Promoted |= clang::tidy::GlobList(Globs).contains(F.Rule);
    if (!F.Fix.empty())
      Fixes.insert(F.Fix);
    if (!Worst || F.Severity < Worst->Severity)
      Worst = &F;
  }

  void addSilenced() { Silenced = true; }

  void appendTo(RunResult &Result) const {
    if (!Worst) {
      ++(Silenced ? Result.Silenced : Result.Filtered);
      return;
    }
    Finding &Added = Result.Findings.emplace_back(*Worst);
    Added.Promoted = Promoted && Worst->Severity != Level::Error;
    if (Fixes.size() > 1) {
      Added.Fix.clear();
      Added.Notes.push_back({Added.At,
                             "there is no fix, because the files "
                             "that use this line need different ones"});
    }
  }

private:
  const Finding *Worst = nullptr;
  std::set<std::vector<Edit>> Fixes;
  bool Promoted = false;
  bool Silenced = false;
};

void mergeFindings(ArrayRef<Task> Tasks, const RunSettings &Settings,
                   RunResult &Result) {
  using Key = std::tuple<StringRef, unsigned, unsigned, StringRef, StringRef>;
  std::map<Key, Merged> All;
  NoLintComments Comments;
  for (const Task &T : Tasks)
    for (const Finding &F : T.Result.Findings) {
      Merged &Slot = All[{F.At.File, F.At.Line, F.At.Column, F.Rule, F.Kernel}];
      if (!passesFilters(F.At, T, Settings))
        continue;
      if (Comments.silences(F, Result.Problems))
        Slot.addSilenced();
      else
        Slot.add(F, T);
    }
  for (const Merged &Slot : make_second_range(All))
    Slot.appendTo(Result);
  if (Settings.Accepted)
    Result.InBaseline = Settings.Accepted->removeKnown(Result.Findings);
  // What is only possible comes last, and of that first what breaks soonest.
  std::ranges::sort(Result.Findings, {}, [](const Finding &F) {
    return std::make_tuple(
        F.Severity == Level::Possible, F.BreaksAt,
        std::tie(F.At.File, F.At.Line, F.At.Column, F.Rule, F.Kernel));
  });
}

void mergeGaps(ArrayRef<Task> Tasks, const RunSettings &Settings,
               RunResult &Result) {
  std::set<Location> Instantiated;
  for (const Task &T : Tasks)
    Instantiated.insert(T.Result.Instantiated.begin(),
                        T.Result.Instantiated.end());
  // A header's template is there for other files too, which may not be in the
  // run.
  auto IsUsedElsewhere = [&](const ReportedGap &Left, const Task &From) {
    return Left.Kind == nameOf(Gap::Kind::NoInstance) &&
           (Instantiated.contains(Left.At) || !isAskedFor(Left.At, From));
  };
  std::set<ReportedGap> Gaps;
  for (const Task &T : Tasks) {
    for (const ReportedGap &Gap : T.Result.Gaps)
      if (passesFilters(Gap.At, T, Settings) && !IsUsedElsewhere(Gap, T))
        Gaps.insert(Gap);
    // These stand in other units, which are no headers.
    for (const ReportedGap &Gap : T.CallsLeftOut)
      if (passesLineFilter(Gap.At, Settings.LineFilter))
        Gaps.insert(Gap);
  }
  Result.Gaps.assign(Gaps.begin(), Gaps.end());
}

void mergeCoverage(ArrayRef<Task> Tasks, RunResult &Result) {
  std::set<StringRef> Files;
  std::set<KernelRow> Rows;
  for (const Task &T : Tasks) {
    Result.Trace += T.Result.Trace;
    Result.Times.emplace_back(T.Work.File, T.Result.Time);
    // A file that is compiled in several ways counts once.
    if (Files.insert(T.Work.File).second) {
      Result.Seen.Kernels += T.Result.Seen.Kernels;
      Result.Seen.KnownBlock += T.Result.Seen.KnownBlock;
      Result.Seen.Incomplete += T.Result.Seen.Incomplete;
    }
    if (T.Result.NeedsIncluder)
      Result.Fragments.push_back(T.Work.File);
    Result.ToEdit.insert(T.Result.ToEdit.begin(), T.Result.ToEdit.end());
    for (const KernelRow &Row : T.Result.Rows)
      if (passesHeaderFilter(Row.Definition, T))
        Rows.insert(Row);
  }
  Result.Files = Files.size();
  Result.Rows.assign(Rows.begin(), Rows.end());
}

/// Puts the units' problems before those that \p Result has of its own.
void mergeProblems(ArrayRef<Task> Tasks, RunResult &Result) {
  std::vector<std::vector<Problem>> ByUnit;
  std::set<StringRef> Files;
  for (const Task &T : Tasks) {
    ByUnit.push_back(T.Result.Problems);
    if (!T.Result.Problems.empty())
      Files.insert(T.Work.File);
  }
  ByUnit.push_back(std::exchange(Result.Problems, {}));
  std::set<Problem> Seen;
  for (const std::vector<Problem> &Unit : ByUnit)
    copy_if(Unit, std::back_inserter(Result.Problems),
            [&](const Problem &P) { return Seen.insert(P).second; });
  Result.Causes = byCause(ByUnit);
  Result.FilesWithProblems = Files.size();
}

RunScope scopeOf(ArrayRef<Task> Tasks) {
  RunScope Scope;
  for (const Task &T : Tasks)
    Scope.Files.insert(T.Work.File);
  for (const Task &T : Tasks)
    if (T.IsPartial) {
      Scope.Files.erase(T.Work.File);
      Scope.IsComplete = false;
    }
  return Scope;
}

/// The entries of the configuration that name nothing in any unit.
std::set<std::string> unmatchedEntries(ArrayRef<Task> Tasks) {
  std::map<std::string, StringRef> Kinds;
  for (const Task &T : Tasks) {
    const OwnKeys &Keys = T.Configured.Own;
    for (const DeclaredLaunch &Launch : Keys.Launches) {
      Kinds[Launch.Kernel] = "no kernel matches the declared launch";
      for (const std::string &Argument : make_first_range(Launch.Arguments))
        Kinds[Launch.Kernel + "(" + Argument + ")"] = Kinds[Launch.Kernel];
    }
    for (const std::string &Text : Keys.Instantiate)
      Kinds[Text] = "no template matches the instance";
    for (const std::string &Name : make_first_range(Keys.Ranges))
      Kinds[Name] = "no integer of the host has the name of the range";
    for (const DescribedFunction &Function : Keys.Functions)
      Kinds[Function.Name] =
          "no call fits the name and the parameters of the described function";
  }
  for (const Task &T : Tasks)
    for (const std::string &Name : T.Result.Matched)
      Kinds.erase(Name);
  std::set<std::string> Notices;
  for (const auto &[Name, Kind] : Kinds)
    Notices.insert(Kind.str() + " '" + Name + "'");
  return Notices;
}

} // namespace

void mergeResults(ArrayRef<Task> Tasks, const RunSettings &Settings,
                  RunResult &Result) {
  Result.Unmatched = unmatchedEntries(Tasks);
  mergeCoverage(Tasks, Result);
  mergeFindings(Tasks, Settings, Result);
  mergeGaps(Tasks, Settings, Result);
  mergeProblems(Tasks, Result);
  Result.Scope = scopeOf(Tasks);
}

} // namespace cudatidy
