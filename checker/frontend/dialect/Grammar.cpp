#include "frontend/dialect/Grammar.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr auto LaunchParameters = std::to_array<StringRef>(
    {"::dim3", "::dim3", "::size_t", "::cudaStream_t"});

bool onOneLine(const SourceManager &Sources, SourceLocation First,
               SourceLocation Second) {
  return First.isValid() &&
         Sources.getFileID(Sources.getExpansionLoc(First)) ==
             Sources.getFileID(Sources.getExpansionLoc(Second)) &&
         Sources.getExpansionLineNumber(First) ==
             Sources.getExpansionLineNumber(Second);
}

} // namespace

GrammarFilter::GrammarFilter(Preprocessor &PP) : PP(PP) {
  Previous.startToken();
}

std::optional<StringRef> GrammarFilter::pass(const Token &Tok) {
  // nvcc takes `#pragma unroll` anywhere and with any argument, and it has no
  // bearing on meaning.
  if (Tok.is(tok::annot_pragma_loop_hint) || isInExpandedDirective(Tok))
    return std::nullopt;
  if (DropsLooseRestrict && isLooseRestrict(Tok))
    return std::nullopt;
  StringRef Prefix = typeOfLaunchArgument(Tok);
  if (startsAnotherAsmOperand(Tok))
    Prefix = ",";
  Depth += nestingOf(Tok);
  Previous = Tok;
  return Prefix;
}

/// nvcc reads the preprocessor's output, where a line that a macro starts with
/// `#pragma` is a directive like any other.
bool GrammarFilter::isInExpandedDirective(const Token &Tok) {
  const SourceManager &Sources = PP.getSourceManager();
  const SourceLocation Loc = Tok.getLocation();
  if (Tok.isNot(tok::eof) && onOneLine(Sources, Hash, Loc))
    return true;
  const bool Starts = Tok.is(tok::hash) && Loc.isMacroID() &&
                      !onOneLine(Sources, Previous.getLocation(), Loc);
  Hash = Starts ? Loc : SourceLocation();
  return Starts;
}

/// Clang takes no braced list between the chevrons, unless it has a type.
StringRef GrammarFilter::typeOfLaunchArgument(const Token &Tok) {
  if (Tok.is(tok::lesslessless)) {
    LaunchDepth = Depth;
    LaunchArgument = OpenAngles = 0;
  }
  if (LaunchDepth != Depth)
    return {};
  if (Tok.is(tok::less))
    ++OpenAngles;
  else if (Tok.is(tok::greater) && OpenAngles > 0)
    --OpenAngles;
  else if (Tok.is(tok::comma) && OpenAngles == 0)
    ++LaunchArgument;
  else if (Tok.isOneOf(tok::greatergreatergreater, tok::semi))
    LaunchDepth.reset();
  const bool IsList =
      Tok.is(tok::l_brace) && Previous.isOneOf(tok::lesslessless, tok::comma);
  return IsList && LaunchArgument < LaunchParameters.size()
             ? LaunchParameters.at(LaunchArgument)
             : StringRef();
}

/// In `T __restrict__ x`, nvcc ignores it where `T` is no pointer.
bool GrammarFilter::isLooseRestrict(const Token &Tok) {
  if (!Tok.isOneOf(tok::kw_const, tok::kw_volatile, tok::kw_restrict))
    FollowsPointer = Tok.isOneOf(tok::star, tok::amp, tok::ampamp);
  return Tok.is(tok::kw_restrict) && !FollowsPointer;
}

/// nvcc needs no comma in `"r"(a) "r"(b)`.
bool GrammarFilter::startsAnotherAsmOperand(const Token &Tok) {
  if (Tok.is(tok::kw_asm))
    AsmDepth = Depth;
  if (AsmDepth != Depth - 1)
    return false;
  if (Tok.is(tok::r_paren))
    AsmDepth.reset();
  return Previous.is(tok::r_paren) &&
         Tok.isOneOf(tok::string_literal, tok::l_square);
}

} // namespace cudatidy
