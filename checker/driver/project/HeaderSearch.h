// Which of a tree's headers an #include means, when no command says.
#pragma once

#include "driver/project/BuildFiles.h"
#include "driver/project/Includes.h"
#include "driver/project/SourceTree.h"

namespace cudatidy {

class HeaderSearch {
public:
  HeaderSearch(SourceTree &Tree, BuildFiles &Build, IncludeScanner &Scanner)
      : Tree(Tree), Build(Build), Scanner(Scanner) {}

  struct Choice {
    std::string Folder; ///< The include folder; empty if none will do.
    /// If several folders have a header of this name, all of them.
    std::vector<std::string> Rivals;
  };

  /// Where the file \p From is to find the header \p Name.
  const Choice &find(llvm::StringRef Name, llvm::StringRef From);

private:
  Choice choose(llvm::StringRef Name, llvm::StringRef From);
  /// Of \p Copies, which are sorted closest first; empty if none will do.
  llvm::StringRef likeliest(llvm::ArrayRef<llvm::StringRef> Copies,
                            llvm::StringRef From);
  /// Whether \p Header belongs to another program than \p From does.
  bool isForeign(llvm::StringRef Header, llvm::StringRef From);
  /// Whether the file \p Path, or a source under the folder \p Path, has a
  /// `main`.
  bool holdsProgram(llvm::StringRef Path);

  SourceTree &Tree;
  BuildFiles &Build;
  IncludeScanner &Scanner;
  std::map<std::pair<std::string, std::string>, Choice> Chosen;
  llvm::StringMap<bool> Programs;
};

} // namespace cudatidy
