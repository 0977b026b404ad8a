// Compile flags for a project that has no database. Nothing of the project's is
// run, and no interpreter either.
#pragma once

#include "driver/project/Includes.h"

namespace cudatidy {

/// What has been inferred, over all files.
struct Inferred {
  std::set<std::string> IncludeFolders;
  /// Those of them that hold a header whose name the tree has several times,
  /// and so are right for some files only.
  std::set<std::string> Ambiguous;
  std::set<std::string> Macros;
  std::string PyTorch; ///< Its include folder.
};

class SourceTree {
public:
  SourceTree(std::string Root, std::string CudaPath, IncludeScanner &Scanner,
             Inferred &Found)
      : Root(std::move(Root)), CudaPath(std::move(CudaPath)), Scanner(Scanner),
        Found(Found) {}

  /// Every file, the shallowest first. The tree is walked on the first call.
  llvm::ArrayRef<std::string> files();

  /// The flags that \p File and its includes appear to need.
  std::vector<std::string> flagsFor(const std::string &File);

private:
  /// The folder of the tree, closest to \p From, that holds \p Name; or none.
  std::string folderWith(llvm::StringRef Name, llvm::StringRef From);
  /// The macros that switch CUDA on in \p Paths, and that none of them defines.
  std::set<std::string> switchesIn(const llvm::StringSet<> &Paths);
  bool isInstalled(llvm::StringRef Name, bool Angled);
  const std::vector<std::string> &torchFlags();

  std::string Root, CudaPath;
  IncludeScanner &Scanner;
  Inferred &Found;
  std::optional<std::vector<std::string>> Files, Torch;
  std::optional<std::string> Toolkit;
  llvm::StringMap<std::vector<llvm::StringRef>> ByName;
};

/// Like `-I`, or `-iquote` if \p Folder would hide a header of the C library.
std::string includeFlag(const std::string &Folder);

} // namespace cudatidy
