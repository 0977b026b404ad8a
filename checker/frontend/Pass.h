// Parses a file once, for the host or for one architecture.
#pragma once

#include "frontend/ArchTracker.h"
#include "frontend/Parse.h"
#include "frontend/command/ClangFlags.h"
#include "frontend/dialect/Repairs.h"

namespace cudatidy {

struct Pass {
  View Result;
  /// Which targets the project's code tells apart, as far as this pass saw.
  ArchDependence Dependence;
  /// Whether code that the host compiles depends on the architecture.
  bool HostDiffers = false;
};

/// Runs the pass for \p Device, or the host pass if that is null. It makes the
/// \p Known repairs, and adds those that it finds to be needed.
llvm::Expected<Pass> runPass(const Compilation &C, const TargetArch *Device,
                             const ParseOptions &Options, Repairs &Known);

} // namespace cudatidy
