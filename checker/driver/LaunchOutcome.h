// What checking a launch leaves besides its findings, in a form that can be
// kept for a run whose trace has not changed.
#pragma once

#include "verdict/KernelRun.h"

namespace cudatidy {

struct LaunchOutcome {
  struct PlacedGap {
    Gap::Kind Is;
    int64_t
        Event; ///< Its index in the kernel's trace; -1 for the whole launch.
  };

  static LaunchOutcome of(const KernelRun &Run);

  bool BlockKnown = false;
  bool Incomplete = false;
  std::vector<PlacedGap> Gaps;
};

/// \p Left, for the trace of \p Site.
Gap gapAt(const Launch &Site, const LaunchOutcome::PlacedGap &Left);

std::string encode(llvm::ArrayRef<LaunchOutcome> Outcomes);
std::vector<LaunchOutcome> decodeOutcomes(llvm::StringRef Text);

} // namespace cudatidy
