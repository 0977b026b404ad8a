#include "Report.h"

#include "findings/KernelTable.h"
#include "findings/TextOutput.h"
#include "findings/Wording.h"

#include "llvm/Support/Process.h"

using namespace llvm;

namespace cudatidy {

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

void printResult(const RunResult &Result, bool WithKernels) {
  for (const auto &[Index, F] : enumerate(Result.Findings))
    printFinding(outs(), F, Result.Promoted.contains(Index));
  if (WithKernels) {
    if (!Result.Findings.empty())
      outs() << '\n';
    printKernelTable(outs(), Result.Rows);
  }
  outs().flush();
  for (const Problem &P : Result.Problems)
    printProblem(errs(), P);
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

void printSummary(const RunResult &Result) {
  const size_t Errors = Result.errors();
  errs() << "cuda-tidy: " << counted(Errors, "error") << ", "
         << counted(Result.Findings.size() - Errors, "warning");
  if (Result.Silenced > 0)
    errs() << ", " << Result.Silenced << " silenced by NOLINT";
  if (Result.Filtered > 0)
    errs() << ", " << Result.Filtered << " filtered out";
  errs() << "; " << counted(Result.Files, "file");
  if (Result.FilesWithProblems > 0)
    errs() << ", " << Result.FilesWithProblems << " not fully checked";
  errs() << "; " << counted(Result.Seen.Kernels, "kernel") << ", "
         << Result.Seen.KnownBlock << " with a known block size, "
         << Result.Seen.Incomplete << " not fully analysed\n";
}

} // namespace cudatidy
