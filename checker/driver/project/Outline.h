// What a file appears to hold, going by its tokens alone.
#pragma once

#include "llvm/ADT/StringSet.h"

#include <set>
#include <vector>

namespace cudatidy {

/// It takes every branch of every conditional, and expands no macro.
struct FileOutline {
  /// A function or a macro.
  struct Definition {
    llvm::StringRef Name;
    std::vector<llvm::StringRef> Uses; ///< The names in its body.
    /// Those that only have their address taken, which `Uses` leaves out.
    std::vector<llvm::StringRef> Addressed;
    bool IsKernel = false;
    bool IsMember = false;
    bool IsExternal = false; ///< Another unit can call it.
    /// Another unit can call it, and may pass it a number or a buffer.
    bool IsOffered = false;
    bool CallsRuntime = false;
  };

  /// The names refer to \p Text, which must end in a null character.
  static FileOutline of(llvm::StringRef Text);

  std::vector<llvm::StringRef> Includes; ///< As written, with `"` or `<` first.
  std::vector<Definition> Definitions;
  llvm::StringSet<> Declared;           ///< Functions, without a body.
  llvm::StringSet<> Prototypes;         ///< Those, and the members of classes.
  std::vector<llvm::StringRef> Macros;  ///< Those that it defines.
  std::vector<llvm::StringRef> Defines; ///< The directive for each of those.
  /// The names that parentheses follow, outside the bodies of functions.
  llvm::StringSet<> Applied;
  /// Macros that must be set for it to include CUDA's headers.
  std::vector<llvm::StringRef> CudaSwitches;
  /// Options that it cannot be compiled without.
  std::set<llvm::StringRef> NeededFlags;
  bool CallsRuntime = false;
  bool HasDeviceCode = false; ///< Or a launch in angle brackets.
  bool HasMain = false;
};

} // namespace cudatidy
