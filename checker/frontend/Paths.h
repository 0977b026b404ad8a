#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cudatidy {

/// \p Path as seen from \p Directory. `..` stays: it may follow a link.
inline std::string resolvePath(llvm::StringRef Directory,
                               const llvm::Twine &Path) {
  llvm::SmallString<256> Result;
  Path.toVector(Result);
  llvm::sys::path::make_absolute(Directory, Result);
  llvm::sys::path::remove_dots(Result);
  return Result.str().str();
}

/// \p Path without links; empty if it does not exist.
inline std::string realPath(const llvm::Twine &Path) {
  llvm::SmallString<256> Result;
  return llvm::sys::fs::real_path(Path, Result) ? "" : Result.str().str();
}

/// The folder above the `bin` that holds \p Program.
inline std::string prefixOf(llvm::StringRef Program) {
  using llvm::sys::path::parent_path;
  return parent_path(parent_path(Program)).str();
}

} // namespace cudatidy
