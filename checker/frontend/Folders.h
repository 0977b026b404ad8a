#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cudatidy {

/// What \p Folder holds, sorted, without hidden names.
inline std::vector<llvm::sys::fs::directory_entry>
folderEntries(const llvm::Twine &Folder) {
  std::vector<llvm::sys::fs::directory_entry> Entries;
  std::error_code Failure;
  for (llvm::sys::fs::directory_iterator It(Folder, Failure), End;
       It != End && !Failure; It.increment(Failure))
    if (!llvm::sys::path::filename(It->path()).starts_with("."))
      Entries.push_back(*It);
  std::ranges::sort(Entries, {}, &llvm::sys::fs::directory_entry::path);
  return Entries;
}

/// The paths of those.
inline std::vector<std::string> listFolder(const llvm::Twine &Folder) {
  std::vector<std::string> Paths;
  for (const llvm::sys::fs::directory_entry &Entry : folderEntries(Folder))
    Paths.push_back(Entry.path());
  return Paths;
}

} // namespace cudatidy
