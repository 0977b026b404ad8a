#include "Report.h"

#include "driver/project/Database.h"
#include "findings/KernelTable.h"
#include "findings/TextOutput.h"
#include "findings/Wording.h"
#include "findings/formats/Formats.h"

#include "llvm/Support/Process.h"

using namespace llvm;

namespace cudatidy {
namespace {

void printText(const RunResult &Result, const Invocation &Asked) {
  for (const Finding &F : Result.Findings)
    printFinding(outs(), F);
  if (Asked.ShowGaps)
    for (const ReportedGap &Gap : Result.Gaps)
      printGap(outs(), Gap);
  if (!Asked.Running.Checking.Analysing.KernelRows)
    return;
  if (!Result.Findings.empty() || (Asked.ShowGaps && !Result.Gaps.empty()))
    outs() << '\n';
  printKernelTable(outs(), Result.Rows);
}

std::vector<std::pair<StringRef, size_t>> countsOf(const RunResult &Result) {
  return {{"errors", Result.errors()},
          {"warnings", Result.Findings.size() - Result.errors()},
          {"silenced", Result.Silenced},
          {"filtered", Result.Filtered},
          {"inBaseline", Result.InBaseline},
          {"gaps", Result.Gaps.size()},
          {"files", Result.Files},
          {"filesNotFullyChecked", Result.FilesWithProblems},
          {"kernels", Result.Seen.Kernels},
          {"kernelsWithKnownBlock", Result.Seen.KnownBlock},
          {"kernelsNotFullyAnalysed", Result.Seen.Incomplete}};
}

std::string findingsClause(const RunResult &Result) {
  const size_t Errors = Result.errors();
  std::string Text = counted(Errors, "error") + ", " +
                     counted(Result.Findings.size() - Errors, "warning");
  for (const auto &[Count, How] :
       {std::pair(Result.Silenced, "silenced by NOLINT"),
        {Result.InBaseline, "in the baseline"},
        {Result.Filtered, "filtered out"}})
    if (Count > 0)
      Text += formatv(", {0} {1}", Count, How);
  return Text;
}

} // namespace

void showProgress(size_t Done, size_t All, StringRef File) {
  constexpr unsigned UsualColumns = 80;
  errs() << "\r\033[K";
  if (Done == All)
    return;
  std::string Line = formatv("[{0}/{1}] ", Done, All);
  raw_string_ostream Out(Line);
  printEscapedString(displayPath(File), Out);
  // A line that wrapped could not be rewritten.
  const unsigned Columns = sys::Process::StandardErrColumns();
  errs() << StringRef(Line).take_front((Columns ? Columns : UsualColumns) - 1);
}

void printResult(const RunResult &Result, const Invocation &Asked) {
  errs() << Result.Trace;
  const std::string Here = realPath(".");
  Listing All = {Result.Findings,
                 Result.Gaps,
                 Result.Problems,
                 Result.Rows,
                 Asked.Running.Checking.Rules,
                 countsOf(Result),
                 repositoryRoot(Here).value_or(Here)};
  switch (Asked.Shape) {
  case Format::Text:
    printText(Result, Asked);
    break;
  case Format::Json:
    printJson(outs(), All);
    break;
  case Format::Sarif:
    printSarif(outs(), All);
    break;
  case Format::Html:
    printHtml(outs(), All);
    break;
  case Format::GitHub:
    // A pull request shows only a few annotations, which are for findings.
    if (!Asked.ShowGaps)
      All.Gaps = {};
    printAnnotations(outs(), All);
    break;
  }
  outs().flush();
  for (const Cause &Shared : Result.Causes)
    printCause(errs(), Shared);
  if (!Result.Fragments.empty() && !Asked.Quiet)
    printNotice(errs(), "these headers do not parse by themselves, and no "
                        "checked file includes them: " +
                            listedPaths(Result.Fragments));
}

void printConflicts(ArrayRef<const Finding *> Conflicts) {
  for (const Finding *F : Conflicts)
    printNotice(errs(),
                formatv("skipped the fix for {0} at {1}:{2}, which conflicts "
                        "with another; run again to make it",
                        F->Rule, displayPath(F->At.File), F->At.Line));
}

void printFixOutcome(const FixOutcome &Outcome, bool Quiet) {
  for (const Problem &P : Outcome.Problems)
    printProblem(errs(), P);
  if (!Quiet)
    printNotice(errs(), "fixed " + counted(Outcome.Applied, "finding") +
                            " in " + counted(Outcome.Files, "file"));
}

void printTimes(const RunResult &Result) {
  for (const auto &[File, Time] : Result.Times)
    errs() << formatv("{0:f3} s parsing, {1:f3} s analysis: {2}\n",
                      Time.Parsing.count(), Time.Analysis.count(),
                      displayPath(File));
}

void printSummary(const RunResult &Result, const Invocation &Asked) {
  errs() << "cuda-tidy: ";
  // What could not be checked comes first, since it qualifies the counts.
  if (Result.FilesWithProblems > 0)
    errs() << counted(Result.Files, "file") << ", " << Result.FilesWithProblems
           << " not fully checked; " << findingsClause(Result);
  else
    errs() << findingsClause(Result) << "; " << counted(Result.Files, "file");
  errs() << "; " << counted(Result.Seen.Kernels, "kernel") << ", "
         << Result.Seen.KnownBlock << " with a known block size, "
         << Result.Seen.Incomplete << " not fully analysed; "
         << counted(Result.Gaps.size(), "gap");
  if (!Result.Gaps.empty() && !Asked.ShowGaps)
    errs() << " (see --show-gaps)";
  errs() << '\n';
}

} // namespace cudatidy
