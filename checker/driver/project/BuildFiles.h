// Hints from the text of a project's build files, which are never run.
#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace cudatidy {

class BuildFiles {
public:
  explicit BuildFiles(std::string Root) : Root(std::move(Root)) {}

  /// Whether a build file beside or above \p File names C++20.
  bool asksForCxx20(llvm::StringRef File);

  /// Whether one has an `-I` that spells out \p Folder.
  bool namesFolder(llvm::StringRef File, llvm::StringRef Folder);

private:
  struct Hints {
    bool Cxx20 = false;
    std::vector<std::string> IncludeFolders;
  };

  /// Of the build files in \p Folder and above it.
  const Hints &hintsFor(llvm::StringRef Folder);

  std::string Root;
  llvm::StringMap<Hints> ByFolder;
};

} // namespace cudatidy
