// Follows how the project's code depends on `__CUDA_ARCH__`.
#pragma once

#include "frontend/Unit.h"

#include "clang/Lex/PPCallbacks.h"

#include <map>
#include <set>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudatidy {

/// Which targets some code tells apart. It always tells device from host.
struct ArchDependence {
  /// Values of `__CUDA_ARCH__` that may act differently from the one below.
  std::set<uint64_t> Steps;
  /// The value is used in some other way than a comparison with a constant.
  bool OnValue = false;

  void merge(const ArchDependence &Other);
  [[nodiscard]] bool separates(Arch Lower, Arch Higher) const;
};

/// Macros that are defined or undefined under a test of the architecture.
using ArchMacros = std::map<std::string, ArchDependence, std::less<>>;

/// What one pass found.
struct ArchUses {
  ArchMacros Macros;
  /// The conditionals and expansions in the project's code, and their sum.
  std::vector<clang::SourceLocation> Sites;
  ArchDependence Dependence;
  std::vector<ArchBranch> Branches;
};

/// Fills \p Uses, which is complete once \p PP has reached the end of the file.
std::unique_ptr<clang::PPCallbacks> trackArchUses(clang::Preprocessor &PP,
                                                  ArchUses &Uses);

} // namespace cudatidy
