// The architectures that a command names, and the targets that they stand for.
#pragma once

#include "target/Gpu.h"

#include "llvm/Support/Error.h"

#include <vector>

namespace cudatidy {

/// One `-gencode`, or an `-arch` with its `-code`, as it is written.
struct ArchRequest {
  std::string Virtual;            ///< "compute_90a", "sm_80", "all" and so on.
  std::vector<std::string> Codes; ///< None to build for `Virtual` itself.
};

/// A virtual architecture, which sets `__CUDA_ARCH__`.
struct DeviceTarget : TargetArch {
  /// The GPUs that its code is built for, which set the limits. Never none.
  std::vector<TargetArch> Gpus;
};

/// The targets that \p Requests stand for, lowest first and never none.
llvm::Expected<std::vector<DeviceTarget>>
targetsOf(llvm::ArrayRef<ArchRequest> Requests, ToolkitVersion Toolkit);

} // namespace cudatidy
