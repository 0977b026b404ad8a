// The cuda-tidy command.
#include "Invocation.h"
#include "OutputFiles.h"
#include "Overlay.h"
#include "Registry.h"
#include "Report.h"

#include "driver/ConfigWriter.h"
#include "driver/Signals.h"
#include "driver/project/Database.h"
#include "findings/RulePage.h"
#include "findings/TextOutput.h"
#include "findings/Wording.h"
#include "lsp/Server.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <unistd.h>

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

Expected<Plan> plan(const Invocation &Asked) {
  const Activity Planning("finding the units to check and their flags");
  return makePlan(Asked.Files);
}

Expected<RunResult> planAndRun(Invocation &Asked, ConfigFinder &Configs) {
  if (!Asked.Baseline.empty())
    if (Error Failure = Baseline::read(realPath(Asked.Baseline))
                            .moveInto(Asked.Running.Accepted))
      return Failure;
  Expected<Plan> Work = plan(Asked);
  if (!Work)
    return Work.takeError();
  if (Asked.Part)
    keepShard(*Work, *Asked.Part);
  if (!Asked.Quiet)
    for (const std::string &Notice :
         concat<std::string>(Asked.Notices, Work->Notices))
      printNotice(errs(), Notice);
  if (!Asked.Quiet && errs().has_colors())
    Asked.Running.Progress = showProgress;
  Asked.Running.Checking.Rules = allRules();
  if (Asked.Wanted == Action::Check)
    deferInterrupts();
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

/// Half a run must not pass for a whole one, so it writes no file.
Exit stopEarly(const Invocation &Asked, const RunResult &Result) {
  printResult(Result, Asked);
  if (Asked.Fix || !Asked.NewBaseline.empty() || !Asked.ExportFixes.empty() ||
      !Asked.Reproducers.empty())
    printNotice(errs(), "no file was written, because of the interrupt");
  if (!Asked.Quiet)
    printSummary(Result, Asked);
  return Exit::NotChecked;
}

Expected<Exit> check(Invocation &Asked, ConfigFinder &Configs,
                     const Config &First) {
  if (Error Failure = checkOutputFiles(Asked))
    return Failure;
  Expected<RunResult> Result = planAndRun(Asked, Configs);
  if (!Result)
    return Result.takeError();
  const Activity Writing("writing the results");
  if (wasInterrupted())
    return stopEarly(Asked, *Result);
  if (!Asked.NewBaseline.empty())
    if (Error Failure = acceptFindings(Asked, *Result))
      return Failure;
  printResult(*Result, Asked);
  if (Error Failure = writeFiles(Asked, Configs, *Result))
    return Failure;
  if (Asked.Fix || !Asked.ExportFixes.empty())
    printConflicts(conflictingFixes(Result->Findings));
  FixOutcome Fixed;
  if (Asked.Fix) {
    Fixed = applyFixes(Result->Findings, Result->ToEdit,
                       First.FormatStyle.value_or("none"));
    printFixOutcome(Fixed, Asked.Quiet);
  }
  if (!Asked.Quiet)
    for (const std::string &Notice : Result->Unmatched)
      printNotice(errs(), Asked.Files.Paths.empty() && !Asked.Part
                              ? Notice
                              : "in the files that were checked, " + Notice);
  if (Asked.Running.Checking.Profile && Asked.ProfileFolder.empty())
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
  Expected<Plan> Work = plan(Asked);
  if (!Work)
    return Work.takeError();
  std::set<std::string> Folders =
      set_difference(Work->Guessed.IncludeFolders, Work->Guessed.Ambiguous);
  for (const std::string &Known : Configured.Own.IncludeFolders)
    Folders.erase(Known);
  if (!Folders.empty())
    if (Error Failure = saveIncludeFolders(Folders, allRules(), outs()))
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
  const Activity Reading("reading the options and the configuration");
  chooseColour({});
  Expected<Invocation> Asked = parseCommandLine(Words);
  if (!Asked)
    return Asked.takeError();
  if (Asked->Wanted == Action::Explain)
    return explain(Asked->ExplainedRule);
  if (!Asked->Overlay.empty())
    if (Error Failure = applyOverlay(Asked->Overlay))
      return Failure;
  if (Asked->Wanted == Action::Serve) {
    const Activity Serving("answering the editor");
    return lsp::serve(std::bind_front(checkForEditor, *Asked)) ? Exit::Clean
                                                               : Exit::Errors;
  }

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
  case Action::ExplainConfig:
    for (const Rule *R : enabledRules(*First, allRules()))
      outs() << formatv("'{0}' is enabled in the {1}.\n", R->info().Name,
                        First->whereEnabled(R->info().Name));
    return Exit::Clean;
  case Action::DumpConfig:
    outs() << First->asText();
    return Exit::Clean;
  case Action::WriteConfig:
    return writeConfig(*Asked, *First);
  case Action::VerifyConfig:
    return verifyConfig(*Asked, *Configs);
  default:
    return check(*Asked, *Configs, *First);
  }
}

void endAfterCrash(StringRef Why) {
  for (const StringRef Part : {StringRef("cuda-tidy: error: "), Why, {"\n"}})
    std::ignore = write(STDERR_FILENO, Part.data(), Part.size());
  _exit(static_cast<int>(Exit::NotChecked));
}

} // namespace
} // namespace cudatidy

int main(int Count, const char **Words) {
  using namespace cudatidy;
  reportCrashes(endAfterCrash);
  Expected<Exit> Status = perform(ArrayRef(Words, Count));
  // Findings that could not be written must not look like a finished check.
  outs().flush();
  if (const std::error_code Failure = outs().error(); Status && Failure)
    Status = createStringError("cannot write the output: " + Failure.message());
  outs().clear_error();
  if (!Status) {
    printError(errs(), toString(Status.takeError()));
    Status = Exit::NotChecked;
  }
  obeyInterrupt();
  return static_cast<int>(cantFail(std::move(Status)));
}
