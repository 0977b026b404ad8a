// Libraries that CUDA projects often include, known by their headers' names.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudatidy {

struct Library {
  llvm::StringRef Headers; ///< How their names start, separated by spaces.
  llvm::StringRef Name;
  llvm::StringRef Conda, Debian; ///< Its packages, where there are any.
  llvm::StringRef Macros;        ///< Likewise how its macros' names start.

  [[nodiscard]] bool mayDefine(llvm::StringRef Macro) const;
};

/// The library that \p Header comes with, or null if that is not known.
const Library *libraryOf(llvm::StringRef Header);

} // namespace cudatidy
