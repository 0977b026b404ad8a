// The Clang command line that imitates one of nvcc's passes.
#pragma once

#include "frontend/UnreadBodies.h"
#include "frontend/command/Toolkit.h"

namespace cudatidy {

/// Everything that the passes over one file have in common.
struct Compilation {
  CommandLine Line;
  Toolkit Cuda;
  std::string ResourceDir;
  std::vector<DeviceTarget> Targets;
  BodyFilter ReadsBody = nullptr;
};

/// The flags of the pass for \p Device, or of the host pass if that is null.
/// They name no file: neither the source nor the forced includes.
std::vector<std::string> clangFlags(const Compilation &C,
                                    const TargetArch *Device);

} // namespace cudatidy
