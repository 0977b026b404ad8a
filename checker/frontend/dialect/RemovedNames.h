// Names that CUDA 12 or 13 removed, so that code for an older toolkit is
// checked with the headers of a newer one.
#pragma once

#include "clang/Basic/Diagnostic.h"

#include <string>
#include <vector>

namespace cudatidy {

/// The declarations whose absence would explain \p Error. They are made only on
/// demand, because a project may have its own use for a name such as `texture`.
std::vector<std::string> declareRemovedNames(const clang::Diagnostic &Error);

/// What to read for \p Member of \p Record; empty if it was never there.
llvm::StringRef standInForMember(llvm::StringRef Record,
                                 llvm::StringRef Member);

} // namespace cudatidy
