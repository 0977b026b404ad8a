// The outline of a unit's own file, with the functions that the project's
// macros define or name in it.
#pragma once

#include "driver/project/Includes.h"

namespace cudatidy {

class UnitOutlines {
public:
  explicit UnitOutlines(IncludeScanner &Scanner) : Scanner(Scanner) {}

  const FileOutline &of(const Job &Work);

private:
  struct Expanded {
    std::string Text;
    FileOutline Outline; ///< Refers to `Text`.
  };

  IncludeScanner &Scanner;
  llvm::StringMap<std::optional<Expanded>> Known; ///< By file.
};

} // namespace cudatidy
