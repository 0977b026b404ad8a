#include "frontend/dialect/Dialect.h"

#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr auto Accepted = std::to_array<diag::kind>({
    // Inline PTX, which Clang reads as the host's assembly language.
    diag::err_asm_invalid_output_constraint,
    diag::err_asm_invalid_input_constraint,
    diag::err_asm_invalid_output_size,
    diag::err_asm_unknown_register_name,
    diag::err_asm_invalid_escape,
    diag::err_asm_invalid_operand_number,
    // The toolkit redeclares <cmath>'s functions without `constexpr`.
    diag::err_constexpr_redecl_mismatch,
    // Pragmas that only steer code generation.
    diag::err_embedded_directive,
    diag::err_pragma_loop_invalid_option,
    diag::err_pragma_loop_missing_argument,
    // What a template may leave unsaid.
    diag::err_missing_dependent_template_keyword,
    diag::err_found_in_dependent_base,
    // What a declaration may say twice, late or to no effect.
    diag::err_asm_duplicate_qual,
    diag::err_global_asm_qualifier_ignored,
    diag::err_template_param_shadow,
    diag::err_param_default_argument_template_redecl,
    diag::err_param_default_argument_member_template_redecl,
    diag::err_explicit_instantiation_inline,
    diag::err_explicit_instantiation_storage_class,
    diag::err_typecheck_invalid_restrict_not_pointer,
    diag::err_alignas_underaligned,
    diag::err_alignas_mismatch,
    diag::err_inline_namespace_mismatch,
    diag::err_member_extra_qualification,
    diag::err_typename_identifiers_only,
    // In device code, a case may be in the scope of an initialised variable.
    diag::err_switch_into_protected_scope,
});

/// `__attribute__((name))`, token for token, as `[[, name]]`.
constexpr std::array StandardAttribute = {tok::l_square, tok::l_square,
                                          tok::comma,    tok::identifier,
                                          tok::r_square, tok::r_square};

} // namespace

void allowNvccDialect(DiagnosticsEngine &Diags) {
  for (const diag::kind Id : Accepted)
    Diags.setSeverity(Id, diag::Severity::Ignored, {});
}

TokenRewriter::TokenRewriter(Preprocessor &PP) : PP(PP) {
  Previous.startToken();
  PP.getIdentifierTable().get("__noinline__", tok::kw___noinline__);
}

void TokenRewriter::rewrite(Token &Tok) {
  // The parser's look-ahead hands us a token twice.
  if (Tok.getLocation() == Previous.getLocation() && Tok.is(Previous.getKind()))
    return;
  if (Tok.isOneOf(tok::lessless, tok::greatergreater))
    joinChevrons(Tok);
  else if (Previous.is(tok::kw_extern) && Tok.is(tok::string_literal) &&
           Tok.hasUDSuffix())
    splitLinkage(Tok);
  else if (Respelled > 0 ||
           (Previous.is(tok::r_square) && startsExecutionSpecifier(Tok)))
    respellLambdaSpecifier(Tok);
  Previous = Tok;
}

/// Makes `<<<` and `>>>` one token each. nvcc also takes `<< <` and `>> >`.
void TokenRewriter::joinChevrons(Token &Tok) {
  auto *Source = static_cast<Lexer *>(PP.getCurrentLexer());
  if (!Source || Previous.is(tok::kw_operator) ||
      Tok.getEndLoc() != Source->getSourceLocation())
    return;
  const bool Opens = Tok.is(tok::lessless);
  const StringRef Rest =
      Source->getBuffer().substr(Source->getCurrentBufferOffset());
  const size_t Gap = Opens || SpacedLaunch ? Rest.find_first_not_of(" \t") : 0;
  if (!Rest.substr(Gap).starts_with(Opens ? "<" : ">"))
    return;
  SpacedLaunch = Opens;
  Tok.setKind(Opens ? tok::lesslessless : tok::greatergreatergreater);
  Tok.setLength(Tok.getLength() + Gap + 1);
  Source->seek(Source->getCurrentBufferOffset() + Gap + 1,
               /*IsAtStartOfLine=*/false);
}

/// nvcc reads `extern "C"__global__` as three tokens, and C++ as two.
void TokenRewriter::splitLinkage(Token &Tok) {
  auto *Source = static_cast<Lexer *>(PP.getCurrentLexer());
  if (!Source || Tok.getEndLoc() != Source->getSourceLocation())
    return;
  const size_t Suffix = StringRef(Tok.getLiteralData(), Tok.getLength())
                            .rsplit('"')
                            .second.size();
  Tok.setLength(Tok.getLength() - Suffix);
  Tok.clearFlag(Token::HasUDSuffix);
  Source->seek(Source->getCurrentBufferOffset() - Suffix,
               /*IsAtStartOfLine=*/false);
}

bool TokenRewriter::startsExecutionSpecifier(const Token &Tok) const {
  if (Tok.isNot(tok::kw___attribute))
    return false;
  const StringRef Text =
      PP.getSourceManager().getCharacterData(Tok.getLocation());
  return Text.starts_with("__attribute__((cuda_tidy_host") ||
         Text.starts_with("__attribute__((cuda_tidy_device");
}

/// After a lambda's captures, C++ takes attributes only in the standard form.
void TokenRewriter::respellLambdaSpecifier(Token &Tok) {
  const tok::TokenKind Kind = StandardAttribute.at(Respelled);
  if (Kind != tok::identifier) {
    Tok.setIdentifierInfo(nullptr);
    Tok.setKind(Kind);
  }
  Respelled = (Respelled + 1) % StandardAttribute.size();
}

} // namespace cudatidy
