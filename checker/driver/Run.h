// Checks a plan's units in parallel and merges what they report.
#pragma once

#include "driver/project/Plan.h"
#include "findings/Baseline.h"
#include "findings/Causes.h"
#include "findings/Fixes.h"

#include <set>

namespace cudatidy {

struct RunSettings {
  CheckSettings Checking;
  unsigned Parallel = 1;
  bool AllowNoChecks = false;
  std::vector<clang::tidy::FileFilter> LineFilter;
  std::optional<Baseline> Accepted;
  /// Called as each unit ends.
  std::function<void(size_t Done, size_t All, llvm::StringRef File)> Progress;
};

/// The same for any number of workers and any order in which they end.
struct RunResult {
  std::vector<Finding> Findings; ///< Sorted, and once each.
  std::vector<ReportedGap> Gaps; ///< Likewise.
  std::vector<Problem> Problems;
  std::vector<Cause> Causes; ///< The same problems, grouped.
  std::vector<KernelRow> Rows;
  std::string Trace;                                 ///< For `--dump-trace`.
  std::vector<std::pair<std::string, Timing>> Times; ///< By unit.
  std::set<std::string> Reads;                       ///< See `UnitResult`.
  /// A notice for each entry of the configuration that matches nothing.
  std::set<std::string> Unmatched;
  /// Headers that no unit includes, and that do not parse by themselves.
  std::vector<std::string> Fragments;
  Checksums ToEdit;
  RunScope Scope; ///< Without `Folders`.
  Coverage Seen;
  unsigned Files = 0;
  unsigned FilesWithProblems = 0;
  unsigned Silenced = 0; ///< By a comment.
  unsigned InBaseline = 0;
  unsigned Filtered = 0; ///< By the header and line filters.

  [[nodiscard]] size_t errors() const;
};

/// Fails, before it checks anything, on a mistake in a unit's configuration.
llvm::Expected<RunResult> run(const Plan &Work, ConfigFinder &Configs,
                              const RunSettings &Settings);

} // namespace cudatidy
