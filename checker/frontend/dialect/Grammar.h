// Forms of nvcc's grammar that the tokens before them give away.
#pragma once

#include "frontend/dialect/ParserInput.h"

#include <optional>

namespace cudatidy {

/// Takes the tokens that the parser receives, in order.
class GrammarFilter {
public:
  explicit GrammarFilter(clang::Preprocessor &PP);

  /// The text to put before \p Tok, or none if \p Tok is to be left out.
  std::optional<llvm::StringRef> pass(const clang::Token &Tok);

  /// Whether to leave out each `__restrict__` that follows no `*` or `&`.
  bool DropsLooseRestrict = false;

private:
  bool isInExpandedDirective(const clang::Token &Tok);
  llvm::StringRef typeOfLaunchArgument(const clang::Token &Tok);
  bool isLooseRestrict(const clang::Token &Tok);
  bool startsAnotherAsmOperand(const clang::Token &Tok);

  clang::Preprocessor &PP;
  clang::Token Previous;
  int Depth = 0;
  /// The `#` of the directive that is being left out.
  clang::SourceLocation Hash;
  /// The depths of the open `<<<` and of the open `asm`.
  std::optional<int> LaunchDepth, AsmDepth;
  size_t LaunchArgument = 0;
  /// How many `<` in the launch may have opened a template's arguments.
  unsigned OpenAngles = 0;
  bool FollowsPointer = false;
};

} // namespace cudatidy
