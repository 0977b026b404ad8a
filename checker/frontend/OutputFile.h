#pragma once

#include "llvm/Support/Error.h"

namespace cudatidy {

/// Replaces \p Path with \p Content, or else leaves it as it was. The error
/// names the file.
llvm::Error writeWhole(llvm::StringRef Path, llvm::StringRef Content);

} // namespace cudatidy
