#pragma once

#include "llvm/Support/Error.h"

namespace cudatidy {

/// Replaces \p Path with \p Content, or else leaves it as it was. The file
/// keeps its mode and owner, and a link keeps pointing at it. A pipe, a device
/// and
/// "-" are simply written to. The error names the file.
llvm::Error writeWhole(llvm::StringRef Path, llvm::StringRef Content);

/// Whether \p Path exists and is not meant to be written, not even by root.
bool isReadOnly(llvm::StringRef Path);

} // namespace cudatidy
