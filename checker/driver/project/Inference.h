// Compile flags for a project that has no database. Nothing of the project's is
// run, and no interpreter either.
#pragma once

#include "driver/project/HeaderSearch.h"

namespace cudatidy {

/// What has been inferred, over all files.
struct Inferred {
  std::set<std::string> IncludeFolders;
  /// Folders that hold a header whose name the tree has several times, and so
  /// are right for some files only.
  std::set<std::string> Ambiguous;
  std::set<std::string> Macros;
  std::string PyTorch; ///< Its include folder.
};

class FlagInference {
public:
  FlagInference(std::string Root, std::string CudaPath, IncludeScanner &Scanner,
                Inferred &Found)
      : Tree(std::move(Root)), Search(Tree, Scanner),
        CudaPath(std::move(CudaPath)), Scanner(Scanner), Found(Found) {}

  /// Every file outside the build folders, the shallowest first.
  llvm::ArrayRef<std::string> files() { return Tree.files(); }

  /// The flags that \p File and its includes appear to need, besides the
  /// include folders \p Given.
  std::vector<std::string> flagsFor(const std::string &File,
                                    llvm::ArrayRef<std::string> Given);

private:
  struct Needs;

  llvm::StringRef resolve(llvm::StringRef Written, llvm::StringRef From,
                          Needs &Unit);
  /// The macros that switch CUDA on in \p Paths, and that none of them defines.
  std::set<std::string> switchesIn(const llvm::StringSet<> &Paths);
  bool isInstalled(llvm::StringRef Written);
  const std::vector<std::string> &torchFlags();

  SourceTree Tree;
  HeaderSearch Search;
  std::string CudaPath;
  IncludeScanner &Scanner;
  Inferred &Found;
  std::optional<std::vector<std::string>> Torch;
  std::optional<std::string> Toolkit;
  llvm::StringMap<bool> Installed;
};

/// Like `-I`, or `-iquote` if \p Folder would hide a header of the C library.
std::string includeFlag(const std::string &Folder);

} // namespace cudatidy
