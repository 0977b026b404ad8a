#pragma once

#include "logic/Term.h"

#include "llvm/ADT/DenseMap.h"

namespace cudatidy {

/// Prints any term in full, for dumps. Terms share their parts, so a long one
/// is given a number and defined once.
class TermPrinter {
public:
  std::string operator()(Term T);
  /// The definitions that have been needed since the last call.
  std::vector<std::string> takeDefinitions() {
    return std::exchange(Definitions, {});
  }

private:
  std::string expand(Term T);

  llvm::DenseMap<Term, std::string> Texts;
  std::vector<std::string> Definitions;
};

} // namespace cudatidy
