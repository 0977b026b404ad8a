#pragma once

#include "driver/Check.h"
#include "driver/project/Outline.h"

#include "llvm/Support/MemoryBuffer.h"

namespace cudatidy {

/// Guesses what a unit holds from its files' outlines, in order to choose which
/// units to parse. It knows only the include folders that the command names.
class IncludeScanner {
public:
  /// Whether \p Work appears to include \p Header, a real path.
  bool includes(const Job &Work, llvm::StringRef Header);

  /// Whether \p Work, or a header that it includes, calls the CUDA runtime.
  bool callsRuntime(const Job &Work);

  const FileOutline &outlineOf(llvm::StringRef Path);
  /// All that have been asked for, by path.
  [[nodiscard]] const llvm::StringMap<FileOutline> &outlines() const {
    return Outlines;
  }
  /// The file of \p Work and all that it includes.
  const llvm::StringSet<> &filesOf(const Job &Work);

  /// \p File and all that it includes. \p Search gives the real path of a
  /// header, named as it is written, that is not beside its includer.
  llvm::StringSet<>
  reach(llvm::StringRef File,
        llvm::function_ref<llvm::StringRef(llvm::StringRef Written,
                                           llvm::StringRef From)>
            Search);

  /// The real path of \p Name in \p Folder, or nothing if there is no such
  /// file.
  llvm::StringRef lookUp(llvm::StringRef Folder, llvm::StringRef Name);
  /// Likewise in the first of \p Folders that has it.
  llvm::StringRef search(llvm::ArrayRef<std::string> Folders,
                         llvm::StringRef Name);

private:
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Texts;
  llvm::StringMap<FileOutline> Outlines;
  llvm::StringMap<std::string> RealPaths;
  std::map<Job, llvm::StringSet<>> Reached;
};

} // namespace cudatidy
