// Finds the code that a missing header could have changed: the conditionals
// after it that test a macro which it may define, and the uses of macros that
// those define in turn.
#pragma once

#include "clang/Lex/PPCallbacks.h"

namespace clang {
class Decl;
class Preprocessor;
} // namespace clang

namespace cudatidy {

class UncertainCode {
public:
  /// What fills this in, as \p PP runs.
  std::unique_ptr<clang::PPCallbacks> track(clang::Preprocessor &PP);

  /// Whether \p D holds such code, or lies in it.
  [[nodiscard]] bool touches(const clang::Decl &D) const;
  [[nodiscard]] bool touches(clang::SourceRange Code,
                             const clang::SourceManager &Sources) const;
  [[nodiscard]] bool empty() const { return Ranges.empty(); }

private:
  /// Apart from each other, in the order of the unit.
  std::vector<clang::SourceRange> Ranges;
};

} // namespace cudatidy
