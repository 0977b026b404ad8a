// Checks a plan's units in parallel and merges what they report.
#pragma once

#include "driver/Plan.h"

#include <set>

namespace cudatidy {

struct RunSettings {
  CheckSettings Checking;
  unsigned Parallel = 1;
  std::vector<clang::tidy::FileFilter> LineFilter;
  /// Called as each unit ends.
  std::function<void(size_t Done, size_t All, llvm::StringRef File)> Progress;
};

/// The same for any number of workers and any order in which they end.
struct RunResult {
  std::vector<Finding> Findings; ///< Sorted, and once each.
  /// Those of `Findings`, by index, that `WarningsAsErrors` makes errors.
  std::set<size_t> Promoted;
  std::vector<Problem> Problems;
  std::vector<KernelRow> Rows;
  std::vector<std::pair<std::string, Timing>> Times; ///< By unit.
  Coverage Seen;
  unsigned Files = 0;
  unsigned FilesWithProblems = 0;
  unsigned Silenced = 0; ///< By a comment.
  unsigned Filtered = 0; ///< By the header and line filters.

  [[nodiscard]] size_t errors() const;
};

/// Fails, before it checks anything, on a mistake in a unit's configuration.
llvm::Expected<RunResult> run(const Plan &Work, ConfigFinder &Configs,
                              const RunSettings &Settings);

} // namespace cudatidy
