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
  /// The file of \p Work and all that it includes.
  const llvm::StringSet<> &filesOf(const Job &Work);

  /// \p File and all that it includes. \p Missing is told of each header that
  /// is not found, as it is written, and may add to \p Folders.
  llvm::StringSet<>
  reach(llvm::StringRef File, const std::vector<std::string> &Folders,
        llvm::function_ref<void(llvm::StringRef Written, llvm::StringRef From)>
            Missing = {});

private:
  /// The real path of \p Name in \p Folder, or nothing if there is no such
  /// file.
  llvm::StringRef lookUp(llvm::StringRef Folder, llvm::StringRef Name);

  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Texts;
  llvm::StringMap<FileOutline> Outlines;
  llvm::StringMap<std::string> RealPaths;
  llvm::StringMap<llvm::StringSet<>> Reached;
};

} // namespace cudatidy
