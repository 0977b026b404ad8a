// Finds an installed PyTorch by its files.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace cudatidy {

struct PyTorch {
  std::string IncludeFolder;
  /// What `torch.utils.cpp_extension` would give nvcc.
  std::vector<std::string> Flags;
};

/// \p Project is searched for a virtual environment.
std::optional<PyTorch> findPyTorch(const std::string &Project);

bool isPyTorchHeader(llvm::StringRef Name);

} // namespace cudatidy
