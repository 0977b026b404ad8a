#include "Report.h"

#include "driver/project/Database.h"
#include "findings/KernelTable.h"
#include "findings/TextOutput.h"
#include "findings/Wording.h"
#include "findings/formats/Formats.h"
#include "frontend/OutputFile.h"

#include "clang/Basic/MakeSupport.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cudatidy {
namespace {

void printText(const RunResult &Result, bool WithKernels) {
  for (const Finding &F : Result.Findings)
    printFinding(outs(), F);
  if (!WithKernels)
    return;
  if (!Result.Findings.empty())
    outs() << '\n';
  printKernelTable(outs(), Result.Rows);
}

std::vector<std::pair<StringRef, size_t>> countsOf(const RunResult &Result) {
  return {{"errors", Result.errors()},
          {"warnings", Result.Findings.size() - Result.errors()},
          {"silenced", Result.Silenced},
          {"filtered", Result.Filtered},
          {"inBaseline", Result.InBaseline},
          {"files", Result.Files},
          {"filesNotFullyChecked", Result.FilesWithProblems},
          {"kernels", Result.Seen.Kernels},
          {"kernelsWithKnownBlock", Result.Seen.KnownBlock},
          {"kernelsNotFullyAnalysed", Result.Seen.Incomplete}};
}

std::string forMake(StringRef Path) {
  SmallString<256> Quoted;
  clang::quoteMakeTarget(Path, Quoted);
  return Quoted.str().str();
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
  const std::string Here = realPath(".");
  const Listing All = {Result.Findings,  Result.Problems,
                       Result.Rows,      Asked.Running.Checking.Rules,
                       countsOf(Result), repositoryRoot(Here).value_or(Here)};
  switch (Asked.Shape) {
  case Format::Text:
    printText(Result, Asked.Running.Checking.Analysing.KernelRows);
    break;
  case Format::Json:
    printJson(outs(), All);
    break;
  case Format::Sarif:
    printSarif(outs(), All);
    break;
  case Format::GitHub:
    printAnnotations(outs(), All);
    break;
  }
  outs().flush();
  for (const Problem &P : Result.Problems)
    printProblem(errs(), P);
}

Error writeDepfile(StringRef Path, const std::set<std::string> &Reads) {
  std::string Text =
      forMake(Path.drop_back(sys::path::extension(Path).size())) + ':';
  for (const std::string &File : Reads)
    Text += " \\\n  " + forMake(File);
  return writeWhole(Path, Text + '\n');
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
  if (Result.InBaseline > 0)
    errs() << ", " << Result.InBaseline << " in the baseline";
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
