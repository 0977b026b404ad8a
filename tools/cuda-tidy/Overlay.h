#pragma once

#include "llvm/Support/Error.h"

namespace cudatidy {

/// For `--vfsoverlay`: each file that the overlay \p Path maps holds the text
/// of its replacement, as if an editor had yet to save it.
llvm::Error applyOverlay(const std::string &Path);

} // namespace cudatidy
