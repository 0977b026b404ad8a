// Where the tests find the checkout and the build.
#pragma once

#include "llvm/ADT/Twine.h"

#include <string>

namespace cudatidy::test {

/// \p Relative under the root of the checkout.
std::string sourcePath(const llvm::Twine &Relative);

/// \p Relative under the build folder.
std::string buildPath(const llvm::Twine &Relative);

/// The folder of the CUDA headers that the built program uses.
std::string cudaHeaders();

} // namespace cudatidy::test
