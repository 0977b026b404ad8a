// Ends a parse that would otherwise run for hours, or take all memory.
#pragma once

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class Sema;
class SourceManager;
class Token;
} // namespace clang

namespace cudatidy {

/// Clang cannot be stopped in the middle of a file, so going over the budget is
/// a fatal error, which a worker passes on as its result.
class ParseBudget {
public:
  /// \p Semantics must not outlive this object.
  void watch(clang::Sema &Semantics);
  /// Counts one step of the preprocessor.
  void spend();
  /// Counts any token, also of a directive or of a macro's argument.
  void countToken(const clang::Token &Tok, const clang::SourceManager &Sources);
  /// Counts a token that the parser receives.
  void countParsed(const clang::Token &Tok);

private:
  /// The statement so far, inside one pair of brackets.
  struct Chain {
    unsigned Branches = 0;               ///< Its `else`s.
    unsigned Arithmetic = 0, Others = 0; ///< The operators since the last.
  };

  void countOperator(const clang::Token &Tok);

  uint64_t Spent = 0;
  /// What had been spent at the last token that came straight from a file.
  uint64_t SpentOutsideMacros = 0;
  llvm::SmallVector<Chain> Open = {Chain()};
  clang::tok::TokenKind Previous = clang::tok::semi;
};

} // namespace cudatidy
