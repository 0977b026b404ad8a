// What the guessed instances of a kernel template show.
#pragma once

#include "findings/Finding.h"

#include "llvm/ADT/ArrayRef.h"

namespace cudatidy {

struct GuessedInstance {
  std::string Name;
  std::vector<Finding> Findings;
};

/// The findings that each of \p Tried has, as the first words them, with a note
/// at \p Template that says what was assumed.
std::vector<Finding> commonFindings(llvm::ArrayRef<GuessedInstance> Tried,
                                    const Location &Template);

} // namespace cudatidy
