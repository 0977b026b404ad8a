// Finds an installed PyTorch by its files.
#pragma once

#include "llvm/ADT/ArrayRef.h"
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

/// The flags by which `cpp_extension` turns off CUDA's operators on half
/// floats, less those that a setup.py or a CMake script among \p Files takes
/// back.
std::vector<std::string> halfFloatFlags(llvm::ArrayRef<std::string> Files);

bool isPyTorchHeader(llvm::StringRef Name);

} // namespace cudatidy
