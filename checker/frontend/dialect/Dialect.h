// Where nvcc's grammar differs from the C++ that Clang parses.
#pragma once

#include "clang/Lex/Token.h"

namespace clang {
class DiagnosticsEngine;
class Preprocessor;
} // namespace clang

namespace cudatidy {

/// Turns off Clang's errors about code that nvcc accepts. After each of them
/// Clang keeps the code in the AST.
void allowNvccDialect(clang::DiagnosticsEngine &Diags);

/// Rewrites tokens as the lexer makes them, where nvcc would split or spell
/// them otherwise.
class TokenRewriter {
public:
  explicit TokenRewriter(clang::Preprocessor &PP);

  /// Takes every token, including those of directives and macro arguments.
  void rewrite(clang::Token &Tok);

private:
  void joinChevrons(clang::Token &Tok);
  void splitLinkage(clang::Token &Tok);
  void respellLambdaSpecifier(clang::Token &Tok);
  [[nodiscard]] bool startsExecutionSpecifier(const clang::Token &Tok) const;

  clang::Preprocessor &PP;
  clang::Token Previous;
  /// Set inside a launch that was opened as `<< <`.
  bool SpacedLaunch = false;
  /// How many tokens of a lambda's specifier have been respelled.
  unsigned Respelled = 0;
};

} // namespace cudatidy
