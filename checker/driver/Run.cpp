#include "driver/Run.h"

#include "driver/Callers.h"
#include "driver/Merge.h"
#include "driver/MissingHeaders.h"
#include "driver/ResultCache.h"
#include "driver/Shards.h"
#include "driver/Signals.h"
#include "driver/Workers.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

Expected<std::vector<Task>> configure(ArrayRef<Job> Jobs, ConfigFinder &Configs,
                                      ArrayRef<const Rule *> Rules) {
  std::vector<Task> Tasks;
  for (const Job &Work : Jobs) {
    Expected<Config> Configured =
        Configs.forFolder(sys::path::parent_path(Work.File));
    if (!Configured)
      return Configured.takeError();
    // A unit whose configuration turns every rule off is not even parsed.
    const bool Off = !Rules.empty() && enabledRules(*Configured, Rules).empty();
    Tasks.push_back(
        {Work, std::move(*Configured), {}, !Off && !Work.OnlyAsCaller, Off});
  }
  return Tasks;
}

void connect(std::vector<Task> &Tasks, ArrayRef<Link> Links) {
  std::set<const Task *> Calling;
  for (const Link &L : Links) {
    Tasks[L.Callee].Callers.emplace_back(&Tasks[L.Caller], &L);
    Calling.insert(&Tasks[L.Caller]);
  }
  for (Task &T : Tasks)
    T.Done |= !T.Wanted && !Calling.contains(&T);
}

/// The commands of \p Tasks, or of an even sample of very many.
std::vector<clang::tooling::CompileCommand> commandsOf(ArrayRef<Task> Tasks) {
  constexpr size_t MostCommands = 512;
  std::vector<clang::tooling::CompileCommand> Commands;
  for (size_t I = 0; I < Tasks.size();
       I += divideCeil(Tasks.size(), MostCommands))
    if (!Tasks[I].Done)
      Commands.push_back(adjusted(Tasks[I].Work.Command, Tasks[I].Configured));
  return Commands;
}

std::string inChild(function_ref<std::string()> Work) {
  std::string Output;
  runInChildren(
      1, 1, [&](size_t) { return Work(); },
      [&](size_t, Expected<std::string> Bytes) {
        Output = expectedToOptional(std::move(Bytes)).value_or("");
      });
  return Output;
}

bool isAboutOneFile(ArrayRef<Task> Tasks) {
  std::set<StringRef> Files;
  for (const Task &T : Tasks)
    if (T.Wanted)
      Files.insert(T.Work.File);
  return Files.size() == 1;
}

/// Callers first, since others wait for them. Then the longest, so that no core
/// is left alone with one at the end.
std::vector<Task *> schedule(MutableArrayRef<Task> All) {
  std::vector<Task *> Tasks;
  DenseMap<const Task *, std::pair<bool, size_t>> Weights;
  for (Task &T : All) {
    if (T.Done)
      continue;
    Tasks.push_back(&T);
    Weights[&T].second = weightOf(T.Work.File);
    for (const Task *Caller : make_first_range(T.Callers))
      Weights[Caller].first = true;
  }
  sort(Tasks, [&](const Task *A, const Task *B) {
    return std::pair(Weights.lookup(B), A) < std::pair(Weights.lookup(A), B);
  });
  return Tasks;
}

void checkAll(MutableArrayRef<Task> All, const RunSettings &Settings,
              bool ExpectsEdits) {
  const std::vector<clang::tooling::CompileCommand> Peers = commandsOf(All);
  CheckSettings Checking = Settings.Checking;
  Checking.Parsing.Peers = Peers;
  Checking.Parsing.Isolate = inChild;
  Checking.Parsing.ExpectsEdits = ExpectsEdits;
  ResultCache Cache(Checking);
  const std::vector<Task *> Tasks = schedule(All);
  MissingHeaders Absent;
  size_t Done = 0;
  auto ShowProgress = [&](const Task &T) {
    if (Settings.Progress)
      Settings.Progress(Done, Tasks.size(), T.Work.File);
  };
  auto Finish = [&](Task &T, UnitResult Result) {
    T.Result = std::move(Result);
    append_range(T.Result.Problems,
                 Absent.describe(T.Result.Missing, T.Work, T.Configured));
    T.Done = true;
    T.IsPartial =
        !T.Result.Problems.empty() || T.Result.NeedsIncluder ||
        any_of(make_first_range(T.Callers), std::mem_fn(&Task::IsPartial));
    ++Done;
    ShowProgress(T);
  };
  runInChildren(
      Tasks.size(), Settings.Parallel,
      [&](size_t I) {
        return encode(Cache.check(Tasks[I]->Work, Tasks[I]->Configured));
      },
      [&](size_t I, Expected<std::string> Bytes) {
        Finish(*Tasks[I], resultFrom(std::move(Bytes), Tasks[I]->Work.File));
      },
      [&](size_t I) {
        Task &T = *Tasks[I];
        if (!all_of(make_first_range(T.Callers), std::mem_fn(&Task::Done)))
          return Readiness::Wait;
        receiveCalls(T);
        if (std::optional<UnitResult> Kept = Cache.find(T.Work, T.Configured)) {
          Finish(T, std::move(*Kept));
          return Readiness::Skip;
        }
        ShowProgress(T);
        return Readiness::Run;
      });
  for (Task *T : Tasks)
    if (!T->Done)
      Finish(*T, notChecked(T->Work.File, "the run was interrupted"));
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
  if (none_of(concat<Task>(Tasks, Alone), std::mem_fn(&Task::Wanted)) &&
      !Work.MayBeEmpty && !Settings.AllowNoChecks)
    return createStringError("no rule is turned on for any of the files");

  const Activity Checking("handing the units to workers");
  RunResult Result;
  connect(Tasks, Work.Links);
  const bool ExpectsEdits = isAboutOneFile(Tasks);
  checkAll(Tasks, Settings, ExpectsEdits);
  auto Unwanted = std::not_fn(std::mem_fn(&Task::Wanted));
  for (const Task &T : Tasks)
    Result.Reads.insert(T.Result.Reads.begin(), T.Result.Reads.end());
  erase_if(Tasks, Unwanted);
  erase_if(Alone, Unwanted);
  std::set<StringRef> Included;
  for (const Task &T : Tasks)
    Included.insert(T.Result.Headers.begin(), T.Result.Headers.end());
  erase_if(Alone,
           [&](const Task &T) { return Included.contains(T.Work.File); });
  checkAll(Alone, Settings, ExpectsEdits);
  for (const Task &T : Alone)
    Result.Reads.insert(T.Result.Reads.begin(), T.Result.Reads.end());
  append_range(Tasks, Alone);

  const Activity Merging("merging the results of the units");
  mergeResults(Tasks, Settings, Result);
  return Result;
}

} // namespace cudatidy
