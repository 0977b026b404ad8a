#pragma once

#include "driver/Check.h"

#include "llvm/ADT/StringSet.h"

namespace cudatidy {

/// Guesses what a unit holds from its tokens alone, in order to choose which
/// units to parse. It takes every branch of every conditional, and knows only
/// the include folders that the command names.
class IncludeScanner {
public:
  /// Whether \p Work appears to include \p Header, a real path.
  bool includes(const Job &Work, llvm::StringRef Header);

  /// Whether \p Work, or a header that it includes, calls the CUDA runtime.
  bool callsRuntime(const Job &Work);

  /// Whether the file \p Path itself has kernels or device functions.
  bool hasDeviceCode(llvm::StringRef Path);

private:
  struct Outline {
    std::vector<std::string> Includes; ///< As written, with `"` or `<` first.
    bool CallsRuntime = false;
    bool HasDeviceCode = false;
  };

  const Outline &outlineOf(llvm::StringRef Path);
  /// The real path of \p Name in \p Folder, or nothing if there is no such
  /// file.
  llvm::StringRef lookUp(llvm::StringRef Folder, llvm::StringRef Name);
  const llvm::StringSet<> &filesOf(const Job &Work);

  llvm::StringMap<Outline> Outlines;
  llvm::StringMap<std::string> RealPaths;
  llvm::StringMap<llvm::StringSet<>> Reached;
};

} // namespace cudatidy
