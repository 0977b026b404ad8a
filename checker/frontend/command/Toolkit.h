// Finds the headers that a parse needs: CUDA's, Clang's and the host
// compiler's.
#pragma once

#include "frontend/command/CommandLine.h"

namespace cudatidy {

struct Toolkit {
  std::string IncludeDir; ///< Holds cuda_runtime.h.
  ToolkitVersion Version;
  /// The include folders of the rest of NVIDIA's wheels, if it is one of them.
  std::vector<std::string> OtherWheels;

  /// In the order in which they are searched.
  [[nodiscard]] std::vector<std::string> includeDirs() const;
  [[nodiscard]] bool has(llvm::StringRef Header) const;
};

/// The folder above the `bin` that holds this program.
std::string ownPrefix();

/// The toolkit at \p CudaPath, or if that is empty the one that \p Line uses,
/// or else the first one installed.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef CudaPath,
                                    const CommandLine &Line);

/// The folder whose `include` holds Clang's built-in headers.
llvm::Expected<std::string> findResourceDir();

/// The GCC installation whose C++ library \p Line uses; empty to leave the
/// choice to Clang.
std::string findGccInstallation(const CommandLine &Line);

} // namespace cudatidy
