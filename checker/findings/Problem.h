#pragma once

#include "findings/Finding.h"

namespace cudatidy {

/// Something that kept a file, or part of one, from being checked.
struct Problem {
  Location At; ///< Has no line when the problem is with the file as a whole.
  std::string Message;
  /// If set, the one step that mends this and the like in other files, however
  /// their messages differ.
  std::string Remedy;
  /// It names a function that the unit's other problems have broken.
  bool Follows = false;

  auto operator<=>(const Problem &) const = default;
};

} // namespace cudatidy
