// Compile flags for a project that has no database. Nothing of the project's is
// run, and no interpreter either.
#pragma once

#include "driver/project/HeaderSearch.h"
#include "driver/project/PyTorch.h"
#include "frontend/command/Toolkit.h"

namespace cudatidy {

/// What has been inferred, for the user to know.
struct Inferred {
  std::set<std::string> IncludeFolders;
  /// Folders that hold a header whose name the tree has several times, and so
  /// are right for some files only.
  std::set<std::string> Ambiguous;
  std::set<std::string> Macros;
  std::string PyTorch;             ///< Its include folder.
  std::set<std::string> FlagFiles; ///< Each compile_flags.txt.

  void merge(const Inferred &Other);
  [[nodiscard]] std::vector<std::string> notices() const;
};

class FlagInference {
public:
  FlagInference(const std::string &Root, std::string CudaPath,
                IncludeScanner &Scanner)
      : Tree(Root), Build(Root), Search(Tree, Build, Scanner),
        CudaPath(std::move(CudaPath)), Scanner(Scanner) {}

  /// Every file outside the build folders, the shallowest first.
  llvm::ArrayRef<std::string> files() { return Tree.files(); }
  [[nodiscard]] bool lookedInBuilds() const { return Tree.lookedInBuilds(); }

  /// The flags that \p File and its includes appear to need, besides the
  /// include folders \p Given.
  std::vector<std::string> flagsFor(const std::string &File,
                                    llvm::ArrayRef<std::string> Given,
                                    Inferred &Found);

private:
  struct Needs;

  llvm::StringRef resolve(llvm::StringRef Written, llvm::StringRef From,
                          Needs &Unit);
  /// The macros that switch CUDA on in \p Paths, and that none of them defines.
  std::set<std::string> switchesIn(const llvm::StringSet<> &Paths);
  bool isInstalled(llvm::StringRef Written);
  /// With no folder, if it is not installed.
  const PyTorch &torch();

  SourceTree Tree;
  BuildFiles Build;
  HeaderSearch Search;
  std::string CudaPath;
  IncludeScanner &Scanner;
  std::optional<PyTorch> Torch;
  std::optional<Toolkit> Cuda;
  llvm::StringMap<bool> Installed;
};

/// Like `-I`, or `-iquote` if \p Folder would hide a header of the C library.
std::string includeFlag(const std::string &Folder);

} // namespace cudatidy
