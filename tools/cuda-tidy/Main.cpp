// The cuda-tidy command.
#include "Invocation.h"
#include "Registry.h"
#include "Report.h"

#include "driver/project/Database.h"
#include "findings/RulePage.h"
#include "findings/TextOutput.h"
#include "findings/Wording.h"
#include "lsp/Server.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cudatidy {
namespace {

enum class Exit : uint8_t { Clean = 0, Errors = 1, NotChecked = 2 };

Expected<Exit> explain(StringRef Name) {
  for (const Rule *R : allRules())
    if (R->info().Name == Name) {
      outs() << rulePage(R->info());
      return Exit::Clean;
    }
  return createStringError(unknownRule(Name, allRules()));
}

/// The folder whose configuration holds for \p Path.
std::string folderOf(StringRef Path) {
  const std::string Real = realPath(Path);
  return sys::fs::is_directory(Real) ? Real
                                     : sys::path::parent_path(Real).str();
}

void chooseColour(const Config &Configured) {
  const bool Declined = !sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  for (raw_ostream *Out : {&outs(), &errs()})
    Out->enable_colors(
        Configured.UseColor.value_or(!Declined && Out->has_colors()));
}

Expected<RunResult> planAndRun(Invocation &Asked, ConfigFinder &Configs) {
  if (!Asked.Baseline.empty())
    if (Error Failure = Baseline::read(realPath(Asked.Baseline))
                            .moveInto(Asked.Running.Accepted))
      return Failure;
  Expected<Plan> Work = makePlan(Asked.Files);
  if (!Work)
    return Work.takeError();
  if (!Asked.Quiet)
    for (const std::string &Notice : Work->Notices)
      printNotice(errs(), Notice);
  if (!Asked.Quiet && errs().has_colors())
    Asked.Running.Progress = showProgress;
  Asked.Running.Checking.Rules = allRules();
  return run(*Work, Configs, Asked.Running);
}

/// Reads the configuration and the database anew, since they may be edited too.
UnitResult checkForEditor(Invocation Asked, const std::string &File,
                          bool KernelRows) {
  Asked.Quiet = true;
  Asked.Files.Paths = {File};
  Asked.Running.Checking.Analysing.KernelRows = KernelRows;
  Expected<ConfigFinder> Configs =
      ConfigFinder::create(Asked.Configuration, allRules());
  Expected<RunResult> Result =
      Configs ? planAndRun(Asked, *Configs) : Configs.takeError();
  if (!Result)
    return notChecked(File, toString(Result.takeError()));
  return {.Findings = Result->Findings,
          .Problems = Result->Problems,
          .Gaps = Result->Gaps,
          .Rows = Result->Rows};
}

Error writeFiles(const Invocation &Asked, const ConfigFinder &Configs,
                 const RunResult &Result) {
  if (!Asked.ExportFixes.empty())
    if (Error Failure = exportFixes(Result.Findings, Asked.ExportFixes))
      return Failure;
  if (Asked.Depfile.empty())
    return Error::success();
  // Build tools take `..` out of a path with no regard for links.
  std::set<std::string> Reads;
  for (const std::string &File :
       concat<const std::string>(Result.Reads, Configs.files()))
    Reads.insert(realPath(File));
  if (!Asked.Baseline.empty())
    Reads.insert(realPath(Asked.Baseline));
  return writeDepfile(Asked.Depfile, Reads);
}

Expected<Exit> check(Invocation &Asked, ConfigFinder &Configs) {
  const sys::TimePoint<> Started = std::chrono::system_clock::now();
  Expected<RunResult> Result = planAndRun(Asked, Configs);
  if (!Result)
    return Result.takeError();
  if (!Asked.NewBaseline.empty()) {
    if (Error Failure =
            Baseline::write(Result->Findings, realPath(Asked.NewBaseline)))
      return Failure;
    Result->InBaseline = std::exchange(Result->Findings, {}).size();
  }
  printResult(*Result, Asked);
  if (Error Failure = writeFiles(Asked, Configs, *Result))
    return Failure;
  if (Asked.Fix || !Asked.ExportFixes.empty())
    printConflicts(conflictingFixes(Result->Findings));
  FixOutcome Fixed;
  if (Asked.Fix) {
    Fixed = applyFixes(Result->Findings, Started);
    printFixOutcome(Fixed, Asked.Quiet);
  }
  if (!Asked.Quiet && Asked.Files.Paths.empty())
    for (const std::string &Name : Result->Unmatched)
      printNotice(errs(),
                  "no kernel matches the declared launch '" + Name + "'");
  if (Asked.Running.Checking.Profile)
    printTimes(*Result);
  if (!Asked.Quiet)
    printSummary(*Result, Asked);
  if ((!Result->Problems.empty() && !Asked.AllowUnchecked) ||
      !Fixed.Problems.empty())
    return Exit::NotChecked;
  const bool FailsOnGaps = Asked.FailOnGaps && !Result->Gaps.empty();
  return Result->errors() > 0 || FailsOnGaps ? Exit::Errors : Exit::Clean;
}

Expected<Exit> writeConfig(const Invocation &Asked, const Config &Configured) {
  Expected<Plan> Work = makePlan(Asked.Files);
  if (!Work)
    return Work.takeError();
  std::set<std::string> Folders =
      set_difference(Work->Guessed.IncludeFolders, Work->Guessed.Ambiguous);
  for (const std::string &Known : Configured.Own.IncludeFolders)
    Folders.erase(Known);
  if (!Folders.empty())
    if (Error Failure = saveIncludeFolders(Folders, realPath(".cuda-tidy")))
      return Failure;
  printNotice(errs(), "added " + counted(Folders.size(), "include folder") +
                          " to .cuda-tidy");
  return Exit::Clean;
}

Expected<Exit> verifyConfig(const Invocation &Asked, ConfigFinder &Configs) {
  for (const std::string &Path : Asked.Files.Paths)
    if (Error Failure = Configs.forFolder(folderOf(Path)).takeError())
      return Failure;
  outs() << "No config errors detected.\n";
  return Exit::Clean;
}

Expected<Exit> perform(ArrayRef<const char *> Words) {
  chooseColour({});
  Expected<Invocation> Asked = parseCommandLine(Words);
  if (!Asked)
    return Asked.takeError();
  if (Asked->Wanted == Action::Explain)
    return explain(Asked->ExplainedRule);
  if (Asked->Wanted == Action::Serve)
    return lsp::serve(std::bind_front(checkForEditor, *Asked)) ? Exit::Clean
                                                               : Exit::Errors;

  Expected<ConfigFinder> Configs =
      ConfigFinder::create(Asked->Configuration, allRules());
  if (!Configs)
    return Configs.takeError();
  const std::vector<std::string> &Paths = Asked->Files.Paths;
  Expected<Config> First =
      Configs->forFolder(folderOf(Paths.empty() ? "." : Paths.front()));
  if (!First)
    return First.takeError();
  chooseColour(*First);

  switch (Asked->Wanted) {
  case Action::ListChecks:
    outs() << "Enabled checks:\n";
    for (const Rule *R : enabledRules(*First, allRules()))
      outs() << "    " << R->info().Name << '\n';
    return Exit::Clean;
  case Action::DumpConfig:
    outs() << First->asText();
    return Exit::Clean;
  case Action::WriteConfig:
    return writeConfig(*Asked, *First);
  case Action::VerifyConfig:
    return verifyConfig(*Asked, *Configs);
  default:
    return check(*Asked, *Configs);
  }
}

} // namespace
} // namespace cudatidy

int main(int Count, const char **Words) {
  using namespace cudatidy;
  Expected<Exit> Status = perform(ArrayRef(Words, Count));
  // Findings that could not be written must not look like a finished check.
  outs().flush();
  if (const std::error_code Failure = outs().error(); Status && Failure)
    Status = createStringError("cannot write the output: " + Failure.message());
  outs().clear_error();
  if (Status)
    return static_cast<int>(*Status);
  printError(errs(), toString(Status.takeError()));
  return static_cast<int>(Exit::NotChecked);
}
