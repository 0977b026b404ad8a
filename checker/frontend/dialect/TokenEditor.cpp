#include "frontend/dialect/TokenEditor.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudatidy {

TokenEditor::TokenEditor(Preprocessor &PP, ArrayRef<Repair> Known) : PP(PP) {
  for (const Repair &R : Known)
    for (const TokenEdit &E : R.Edits)
      Edits[E.At].push_back(E);
}

std::optional<Tokens> TokenEditor::pass(Token Tok) {
  if (Tok.isAnnotation() || Tok.is(tok::eof))
    return std::nullopt;
  const auto Found =
      Edits.find(TokenSite::of(PP.getSourceManager(), Tok.getLocation()));
  const auto Changes =
      Found != Edits.end() ? ArrayRef(Found->second) : ArrayRef<TokenEdit>();
  prepare(Changes, Tok);
  const bool IsSeparate = separate(Tok);
  const bool IsDropped = isInDroppedInitializer(Tok);
  const bool IsTemplate = isAwaitedTemplate(Tok);
  Depth += nestingOf(Tok);
  Previous = Tok.getKind();
  if (IsDropped)
    return Tokens();
  const bool IsEdited = !Changes.empty() || IsTemplate || IsSeparate;
  if (!IsEdited && Operands.empty())
    return std::nullopt;
  // The preprocessor has had its turn at this token.
  Tok.setFlag(Token::DisableExpand);
  return apply(Changes, Tok, IsTemplate);
}

/// Takes note of the edits that apply to tokens yet to come.
void TokenEditor::prepare(ArrayRef<TokenEdit> Changes, const Token &Tok) {
  for (const TokenEdit &E : Changes)
    if (E.Does == TokenEdit::MarkTemplate)
      TemplateName = E.Text;
    else if (E.Does == TokenEdit::Separate)
      Separated[Tok.getIdentifierInfo()] = Depth;
    else if (E.Does == TokenEdit::DropInitializer)
      DeclaratorDepth = Previous == tok::l_square ? Depth - 1 : Depth;
}

bool TokenEditor::isMember(const Token &Tok) const {
  return Tok.is(tok::identifier) &&
         llvm::is_contained({tok::period, tok::arrow, tok::coloncolon},
                            Previous);
}

bool TokenEditor::separate(Token &Tok) {
  std::erase_if(Separated,
                [&](const auto &Name) { return Name.second > Depth; });
  if (Tok.isNot(tok::identifier) || isMember(Tok) ||
      !Separated.contains(Tok.getIdentifierInfo()))
    return false;
  Tok.setIdentifierInfo(&SecondNames.get(Tok.getIdentifierInfo()->getName()));
  return true;
}

bool TokenEditor::isAwaitedTemplate(const Token &Tok) {
  const bool IsIt =
      isMember(Tok) && Tok.getIdentifierInfo()->getName() == TemplateName;
  if (IsIt || Tok.is(tok::semi))
    TemplateName = {};
  return IsIt;
}

bool TokenEditor::isInDroppedInitializer(const Token &Tok) {
  if (DeclaratorDepth != Depth)
    return InInitializer;
  if (Tok.isOneOf(tok::equal, tok::l_brace)) {
    InInitializer = true;
  } else if (Tok.isOneOf(tok::comma, tok::semi) || nestingOf(Tok) < 0) {
    InInitializer = false;
    DeclaratorDepth.reset();
  }
  return InInitializer;
}

Tokens TokenEditor::apply(ArrayRef<TokenEdit> Changes, const Token &Tok,
                          bool IsTemplate) {
  const SourceLocation At = Tok.getLocation();
  Tokens Out;
  Tokens Itself = {Tok};
  for (const TokenEdit &E : llvm::reverse(Changes))
    if (E.Does == TokenEdit::Open) {
      emit(makeTokens(PP, E.Text, At), Out);
      Operands.emplace_back();
    } else if (E.Does == TokenEdit::Replace) {
      Itself = makeTokens(PP, E.Text, At);
    }
  if (IsTemplate)
    emit(makeTokens(PP, "template", At), Out);
  emit(Itself, Out);
  for (const TokenEdit &E : Changes)
    if (E.Does == TokenEdit::Close && !Operands.empty())
      close(E.Text, At, Out);
  return Out;
}

void TokenEditor::close(StringRef Text, SourceLocation At, Tokens &Out) {
  const Tokens Enclosed = std::move(Operands.back());
  Operands.pop_back();
  const auto [Before, After] = Text.split(Operand);
  emit(makeTokens(PP, Before, At), Out);
  if (Text.contains(Operand))
    emit(Enclosed, Out);
  emit(makeTokens(PP, After, At), Out);
}

void TokenEditor::emit(ArrayRef<Token> More, Tokens &Out) {
  llvm::append_range(Out, More);
  for (Tokens &Open : Operands)
    llvm::append_range(Open, More);
}

} // namespace cudatidy
