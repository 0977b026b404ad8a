// Small pieces of the program's own messages.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace cudatidy {

/// "1 file" or "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

/// \p Path from \p Folder if it lies under it, and else unchanged.
std::string pathFrom(llvm::StringRef Folder, llvm::StringRef Path);
/// Likewise from the working folder.
std::string displayPath(llvm::StringRef Path);

/// The first few of \p Paths as they are displayed: "a, b, and 2 more".
std::string listedPaths(llvm::ArrayRef<std::string> Paths);

/// "; did you mean 'x'?" for the one of \p Known that is close to \p Typed, or
/// nothing if none is.
std::string suggestion(llvm::StringRef Typed,
                       llvm::ArrayRef<std::string> Known);

} // namespace cudatidy
