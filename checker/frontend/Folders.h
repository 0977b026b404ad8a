#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cudatidy {

/// The paths of what \p Folder holds, sorted, without hidden names.
inline std::vector<std::string> listFolder(const llvm::Twine &Folder) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (llvm::sys::fs::directory_iterator It(Folder, Failure), End;
       It != End && !Failure; It.increment(Failure))
    if (!llvm::sys::path::filename(It->path()).starts_with("."))
      Paths.push_back(It->path());
  llvm::sort(Paths);
  return Paths;
}

} // namespace cudatidy
