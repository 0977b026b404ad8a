// From Clang's errors to the repairs that answer them.
#pragma once

#include "frontend/dialect/Repairs.h"

#include <optional>

namespace cudatidy {

class RepairFinder {
public:
  /// Takes every error and note of a parse, in order.
  void read(const clang::Diagnostic &Info);

  Repairs Found;

private:
  /// Of the last error; it is right only if a note names a function.
  std::optional<Repair> ForCandidate;
  bool LacksHeader = false;
};

} // namespace cudatidy
