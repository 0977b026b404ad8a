#include "frontend/dialect/ParserInput.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudatidy {

Tokens makeTokens(Preprocessor &PP, StringRef Text, SourceLocation At) {
  const std::string Terminated = Text.str();
  const char *Begin = Terminated.c_str();
  Lexer Source({}, PP.getLangOpts(), Begin, Begin, Begin + Text.size());
  Tokens Made;
  Token Tok;
  for (Source.LexFromRawLexer(Tok); Tok.isNot(tok::eof);
       Source.LexFromRawLexer(Tok)) {
    // The parser's look-ahead tells tokens apart by their locations, so each
    // gets one of its own.
    PP.CreateString(
        {Source.getBufferLocation() - Tok.getLength(), Tok.getLength()}, Tok,
        At, At);
    if (Tok.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(Tok);
    Made.push_back(Tok);
  }
  return Made;
}

void replaceToken(Preprocessor &PP, Token &Tok, ArrayRef<Token> With) {
  // A tentative parse has already kept a copy.
  if (PP.IsPreviousCachedToken(Tok))
    PP.ReplacePreviousCachedToken({});
  if (!With.empty())
    PP.EnterTokenStream(With.copy(PP.getPreprocessorAllocator()),
                        /*DisableMacroExpansion=*/false, /*IsReinject=*/true);
  PP.Lex(Tok);
}

int nestingOf(const Token &Tok) {
  if (Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
    return 1;
  return Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ? -1 : 0;
}

} // namespace cudatidy
