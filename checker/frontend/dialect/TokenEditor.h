// Carries out the edits of repairs, on the tokens that the parser receives.
#pragma once

#include "frontend/dialect/ParserInput.h"
#include "frontend/dialect/Repairs.h"

#include "clang/Basic/IdentifierTable.h"

#include <map>
#include <optional>

namespace cudatidy {

class TokenEditor {
public:
  TokenEditor(clang::Preprocessor &PP, llvm::ArrayRef<Repair> Known);

  /// What to read in place of \p Tok, or none if it stays as it is.
  std::optional<Tokens> pass(clang::Token Tok);

private:
  bool isInDroppedInitializer(const clang::Token &Tok);
  void prepare(llvm::ArrayRef<TokenEdit> Changes, const clang::Token &Tok);
  bool separate(clang::Token &Tok);
  [[nodiscard]] bool isMember(const clang::Token &Tok) const;
  bool isAwaitedTemplate(const clang::Token &Tok);
  Tokens apply(llvm::ArrayRef<TokenEdit> Changes, const clang::Token &Tok,
               bool IsTemplate);
  void close(llvm::StringRef Text, clang::SourceLocation At, Tokens &Out);
  void emit(llvm::ArrayRef<clang::Token> More, Tokens &Out);

  clang::Preprocessor &PP;
  /// For each token, innermost first.
  std::map<TokenSite, std::vector<TokenEdit>> Edits;
  /// What the parser has received since each `Open` that is not yet closed.
  std::vector<Tokens> Operands;
  clang::tok::TokenKind Previous = clang::tok::semi;
  /// The member that is to be marked as a template.
  llvm::StringRef TemplateName;
  int Depth = 0;
  /// The depth of a declarator whose initialiser is to be left out.
  std::optional<int> DeclaratorDepth;
  bool InInitializer = false;
  /// The names that are separated, each with the depth of its scope.
  std::map<const clang::IdentifierInfo *, int> Separated;
  clang::IdentifierTable SecondNames;
};

} // namespace cudatidy
