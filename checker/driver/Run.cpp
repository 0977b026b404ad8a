#include "driver/Run.h"

#include "driver/ResultCache.h"
#include "driver/Workers.h"
#include "findings/NoLint.h"
#include "frontend/SourceFiles.h"

#include "clang-tidy/GlobList.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

struct Task {
  const Job *Work;
  Config Configured;
  UnitResult Result;
};

/// Leaves out the units whose configuration turns every rule off.
Expected<std::vector<Task>> configure(ArrayRef<Job> Jobs, ConfigFinder &Configs,
                                      ArrayRef<const Rule *> Rules) {
  std::vector<Task> Tasks;
  for (const Job &Work : Jobs) {
    Expected<Config> Configured =
        Configs.forFolder(sys::path::parent_path(Work.File));
    if (!Configured)
      return Configured.takeError();
    if (Rules.empty() || !enabledRules(*Configured, Rules).empty())
      Tasks.push_back({&Work, std::move(*Configured), {}});
  }
  return Tasks;
}

/// A guess at how long \p File takes, in bytes of plain code. Its includes of
/// the large template libraries outweigh all else.
size_t weightOf(const std::string &File) {
  constexpr size_t LibraryWeight = 1 << 20;
  const auto Content = readSource(File);
  const StringRef Text = Content ? (*Content)->getBuffer() : "";
  return Text.size() +
         (LibraryWeight *
          count_if(std::array{"<thrust/", "<cub/", "<torch/", "<cutlass/"},
                   [&](StringRef Prefix) { return Text.contains(Prefix); }));
}

/// The longest first, so that no core is left alone with one at the end.
void schedule(std::vector<Task *> &Tasks) {
  DenseMap<const Task *, size_t> Weights;
  for (const Task *T : Tasks)
    Weights[T] = weightOf(T->Work->File);
  sort(Tasks, [&](const Task *A, const Task *B) {
    return std::pair(Weights[B], A) < std::pair(Weights[A], B);
  });
}

void checkAll(MutableArrayRef<Task> All, const RunSettings &Settings) {
  ResultCache Cache(Settings.Checking);
  std::vector<Task *> Tasks;
  for (Task &T : All) {
    if (std::optional<UnitResult> Kept = Cache.find(*T.Work, T.Configured))
      T.Result = std::move(*Kept);
    else
      Tasks.push_back(&T);
  }
  schedule(Tasks);
  size_t Done = 0;
  if (Settings.Progress && !Tasks.empty())
    Settings.Progress(Done, Tasks.size(), Tasks.front()->Work->File);
  runInChildren(
      Tasks.size(), Settings.Parallel,
      [&](size_t I) {
        return encode(Cache.check(*Tasks[I]->Work, Tasks[I]->Configured));
      },
      [&](size_t I, Expected<std::string> Bytes) {
        const Job &Work = *Tasks[I]->Work;
        Tasks[I]->Result = resultFrom(std::move(Bytes), Work.File);
        if (Settings.Progress)
          Settings.Progress(++Done, Tasks.size(), Work.File);
      });
}

bool matches(const std::optional<std::string> &Pattern, StringRef Text) {
  return Pattern && !Pattern->empty() && Regex(*Pattern).match(Text);
}

bool passesHeaderFilter(const Location &At, const Task &From) {
  if (At.File == From.Work->File || is_contained(From.Work->Headers, At.File))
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

/// What the units say of one rule at one location.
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

  void appendTo(RunResult &Result) const {
    Finding &Added = Result.Findings.emplace_back(*Worst);
    Added.Promoted = Promoted && Worst->Severity != Level::Error;
    if (Fixes.size() > 1) {
      Added.Fix.clear();
      Added.Notes.push_back({Added.At,
                             "there is no fix, because the files "
                             "that use this line need different ones"});
    }
  }

  [[nodiscard]] const Finding *worst() const { return Worst; }

private:
  const Finding *Worst = nullptr;
  std::set<std::vector<Edit>> Fixes;
  bool Promoted = false;
};

void mergeFindings(ArrayRef<Task> Tasks, const RunSettings &Settings,
                   RunResult &Result) {
  std::map<std::tuple<StringRef, unsigned, unsigned, StringRef>, Merged> All;
  for (const Task &T : Tasks)
    for (const Finding &F : T.Result.Findings) {
      Merged &Slot = All[{F.At.File, F.At.Line, F.At.Column, F.Rule}];
      if (passesHeaderFilter(F.At, T) &&
          passesLineFilter(F.At, Settings.LineFilter))
        Slot.add(F, T);
    }
  NoLintComments Comments;
  for (const Merged &Slot : make_second_range(All)) {
    if (!Slot.worst())
      ++Result.Filtered;
    else if (Comments.silences(*Slot.worst(), Result.Problems))
      ++Result.Silenced;
    else
      Slot.appendTo(Result);
  }
  if (Settings.Accepted)
    Result.InBaseline = Settings.Accepted->removeKnown(Result.Findings);
}

void mergeCoverage(ArrayRef<Task> Tasks, RunResult &Result) {
  std::set<StringRef> Files, FilesWithProblems;
  std::set<Problem> Problems;
  std::set<KernelRow> Rows;
  for (const Task &T : Tasks) {
    Result.Times.emplace_back(T.Work->File, T.Result.Time);
    Result.Reads.insert(T.Result.Reads.begin(), T.Result.Reads.end());
    // A file that is compiled in several ways counts once.
    if (Files.insert(T.Work->File).second) {
      Result.Seen.Kernels += T.Result.Seen.Kernels;
      Result.Seen.KnownBlock += T.Result.Seen.KnownBlock;
      Result.Seen.Incomplete += T.Result.Seen.Incomplete;
    }
    for (const Problem &P : T.Result.Problems) {
      FilesWithProblems.insert(T.Work->File);
      if (Problems.insert(P).second)
        Result.Problems.push_back(P);
    }
    for (const KernelRow &Row : T.Result.Rows)
      if (passesHeaderFilter(Row.Definition, T))
        Rows.insert(Row);
  }
  Result.Files = Files.size();
  Result.FilesWithProblems = FilesWithProblems.size();
  Result.Rows.assign(Rows.begin(), Rows.end());
}

} // namespace

size_t RunResult::errors() const {
  return count_if(Findings, std::mem_fn(&Finding::isError));
}

Expected<RunResult> run(const Plan &Work, ConfigFinder &Configs,
                        const RunSettings &Settings) {
  std::vector<Task> Tasks, Alone;
  const ArrayRef<const Rule *> Rules = Settings.Checking.Rules;
  if (Error Failure = configure(Work.Jobs, Configs, Rules).moveInto(Tasks))
    return Failure;
  if (Error Failure = configure(Work.Fallbacks, Configs, Rules).moveInto(Alone))
    return Failure;
  if (Tasks.empty() && Alone.empty() && !Work.MayBeEmpty)
    return createStringError("no rule is turned on for any of the files");

  checkAll(Tasks, Settings);
  std::set<StringRef> Included;
  for (const Task &T : Tasks)
    Included.insert(T.Result.Headers.begin(), T.Result.Headers.end());
  erase_if(Alone,
           [&](const Task &T) { return Included.contains(T.Work->File); });
  checkAll(Alone, Settings);
  append_range(Tasks, Alone);

  RunResult Result;
  mergeCoverage(Tasks, Result);
  mergeFindings(Tasks, Settings, Result);
  return Result;
}

} // namespace cudatidy
