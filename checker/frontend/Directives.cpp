#include "frontend/Directives.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudatidy {
namespace {

tok::PPKeywordKind kindOf(StringRef Keyword) {
  return llvm::StringSwitch<tok::PPKeywordKind>(Keyword)
      .Case("if", tok::pp_if)
      .Cases({"ifdef", "ifndef"}, tok::pp_ifdef)
      .Cases({"elif", "else"}, tok::pp_elif)
      .Cases({"elifdef", "elifndef"}, tok::pp_elifdef)
      .Case("endif", tok::pp_endif)
      .Cases({"define", "undef"}, tok::pp_define)
      .Default(tok::pp_not_keyword);
}

std::vector<Directive> lex(StringRef Text, const LangOptions &Language) {
  Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  std::vector<Directive> All;
  Directive Current;
  bool Inside = false;
  for (Token Tok; Raw.LexFromRawLexer(Tok), Tok.isNot(tok::eof);) {
    const StringRef Spelling(Raw.getBufferLocation() - Tok.getLength(),
                             Tok.getLength());
    if (Tok.isAtStartOfLine()) {
      Inside = Tok.is(tok::hash);
      Current.Hash = Spelling.data() - Text.data();
      Current.Kind = tok::pp_not_keyword;
      continue;
    }
    if (Inside && Current.Kind == tok::pp_not_keyword) {
      Current.Kind = kindOf(Spelling);
      Inside = Current.Kind != tok::pp_not_keyword;
      if (Inside)
        All.push_back(Current);
    }
    if (Inside &&
        (Current.Kind != tok::pp_define || All.back().Tokens.size() < 2))
      All.back().Tokens.push_back(
          {Tok.is(tok::raw_identifier) ? tok::identifier : Tok.getKind(),
           Spelling});
  }
  return All;
}

} // namespace

Directives::Directives(StringRef Text, const LangOptions &Language)
    : Text(Text), All(lex(Text, Language)) {
  SmallVector<SmallVector<size_t, 3>> Open;
  for (const auto &[Index, D] : llvm::enumerate(All)) {
    if (D.Kind == tok::pp_if || D.Kind == tok::pp_ifdef)
      Open.push_back({Index});
    else if (D.Kind != tok::pp_define && !Open.empty())
      Open.back().push_back(Index);
    if (D.Kind == tok::pp_endif && !Open.empty()) {
      const unsigned Keyword =
          offsetOf(All[Open.back().front()].Tokens.front());
      Conditionals[Keyword] = Open.pop_back_val();
    }
  }
}

SmallVector<ConditionToken> Directives::conditionOf(size_t Index) const {
  const Directive &D = All[Index];
  SmallVector<ConditionToken> Condition;
  if (D.Kind == tok::pp_ifdef || D.Kind == tok::pp_elifdef)
    Condition.push_back({tok::identifier, "defined"});
  llvm::append_range(Condition, llvm::drop_begin(D.Tokens));
  return Condition;
}

} // namespace cudatidy
