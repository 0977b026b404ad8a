// Ends a parse that would otherwise run for hours, or take all memory.
#pragma once

#include <cstdint>

namespace clang {
class Sema;
} // namespace clang

namespace cudatidy {

/// Clang cannot be stopped in the middle of a file, so going over the budget is
/// a fatal error, which a worker passes on as its result.
class ParseBudget {
public:
  /// \p Semantics must not outlive this object.
  void watch(clang::Sema &Semantics);
  /// Counts a token or a macro's expansion.
  void spend();

private:
  uint64_t Spent = 0;
};

} // namespace cudatidy
