// Changes the tokens that the parser receives, never the source text, so that
// locations and quoted lines stay the user's.
#pragma once

#include "clang/Lex/Token.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudatidy {

using Tokens = llvm::SmallVector<clang::Token, 4>;

/// The tokens of \p Text, as if a macro at \p At had expanded to them. Their
/// own macros are still to be expanded.
Tokens makeTokens(clang::Preprocessor &PP, llvm::StringRef Text,
                  clang::SourceLocation At);

/// Has the parser read \p With in place of \p Tok, which the preprocessor is
/// about to hand to it. The token watcher does not see them.
void replaceToken(clang::Preprocessor &PP, clang::Token &Tok,
                  llvm::ArrayRef<clang::Token> With);

/// What \p Tok adds to the depth of brackets: 1, -1 or 0.
int nestingOf(const clang::Token &Tok);

} // namespace cudatidy
