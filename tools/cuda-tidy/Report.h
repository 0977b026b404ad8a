// What the command tells its user about a run.
#pragma once

#include "Invocation.h"

#include "findings/Fixes.h"

namespace cudatidy {

/// Rewrites one line of standard error, and clears it after the last unit.
void showProgress(size_t Done, size_t All, llvm::StringRef File);

/// The findings on standard output, then the problems on standard error.
void printResult(const RunResult &Result, const Invocation &Asked);

void printConflicts(llvm::ArrayRef<const Finding *> Conflicts);
void printFixOutcome(const FixOutcome &Outcome, bool Quiet);

/// The closing line, which says how much was seen.
void printSummary(const RunResult &Result, const Invocation &Asked);

/// For `--enable-check-profile`.
void printTimes(const RunResult &Result);

} // namespace cudatidy
