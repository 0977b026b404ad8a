// The files of a project, by name.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <optional>
#include <string>
#include <vector>

namespace cudatidy {

/// The folder is walked when it is first asked about.
class SourceTree {
public:
  explicit SourceTree(std::string Root) : Root(std::move(Root)) {}

  /// The checkout that holds \p File, or else the working folder or its own.
  static std::string rootOf(llvm::StringRef File);

  [[nodiscard]] const std::string &root() const { return Root; }

  /// Every file outside the build folders, the shallowest first.
  llvm::ArrayRef<std::string> files();
  /// Those of them whose path ends in \p Tail, such as "util/log.h".
  std::vector<llvm::StringRef> filesNamed(llvm::StringRef Tail);

  /// The file named \p Tail in a build folder; of several, the one whose place
  /// there is closest to that of \p From among the sources. Empty if none.
  llvm::StringRef generatedFile(llvm::StringRef Tail, llvm::StringRef From);

  [[nodiscard]] bool lookedInBuilds() const { return !Builds.empty(); }

  /// The file closest to \p From that a build would turn into the header
  /// \p Name, such as config.h.in. Empty if there is none.
  llvm::StringRef templateOf(llvm::StringRef Name, llvm::StringRef From);

  /// The folders of the Git submodules that have not been checked out.
  [[nodiscard]] std::vector<std::string> emptySubmodules() const;

private:
  struct Index {
    explicit Index(const std::string &Folder);
    [[nodiscard]] std::vector<llvm::StringRef> find(llvm::StringRef Tail) const;

    std::vector<std::string> Files, BuildFolders;
    llvm::StringMap<std::vector<size_t>> ByName;
  };

  const Index &sources();

  std::string Root;
  std::optional<Index> Sources;
  llvm::StringMap<Index> Builds; ///< By folder.
};

} // namespace cudatidy
