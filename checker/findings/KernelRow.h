#pragma once

#include "findings/Finding.h"

#include <map>

namespace cudatidy {

/// What became of the places where a kernel touches one kind of memory.
struct AccessTally {
  unsigned Safe = 0; ///< Proved in bounds and free of races.
  unsigned Reported = 0;
  std::map<std::string, unsigned> Undecided; ///< By reason.

  auto operator<=>(const AccessTally &) const = default;
};

/// A row of `--kernels`: one kernel instance under one launch.
struct KernelRow {
  Location Definition;
  Location Launch; ///< Has no file when no launch is visible.
  std::string Name;
  std::string Grid;  ///< Such as "64x8", with "?" for an unknown extent.
  std::string Block; ///< Likewise, with "~" before one that is assumed.
  int64_t ParameterBytes = 0;
  std::string SharedBytes; ///< Static plus dynamic, such as "1024" or "16+?".
  int64_t ResidentBlocks = 0; ///< On one multiprocessor; 0 if not known.
  std::string BindingLimit;   ///< "threads", "blocks" or "shared memory".
  AccessTally Shared;
  AccessTally Global;

  auto operator<=>(const KernelRow &) const = default;
};

} // namespace cudatidy
