#include "frontend/ParseBudget.h"

#include "frontend/dialect/ParserInput.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateInstCallback.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr uint64_t MostTokens = 50'000'000;
constexpr uint64_t MostTokensOfMacro = 5'000'000;
constexpr unsigned LongestMadeToken = 256U << 10U;
constexpr unsigned MostIncludes = 250'000;
constexpr size_t MostAstBytes = size_t(4) << 30U;
/// Clang's time grows with the square of a statement's depth. Arithmetic, of
/// which generated code has a lot, costs the least.
constexpr unsigned MostArithmetic = 50'000;
constexpr unsigned MostOtherLinks = 10'000;
/// Adding up the AST's memory takes a walk over its slabs.
constexpr unsigned InstantiationsPerLook = 1U << 14U;

bool isOperator(const Token &Tok) {
  return tok::getPunctuatorSpelling(Tok.getKind()) && nestingOf(Tok) >= 0 &&
         !Tok.isOneOf(tok::l_brace, tok::semi, tok::comma, tok::colon,
                      tok::coloncolon);
}

class Preprocessing : public PPCallbacks {
public:
  explicit Preprocessing(ParseBudget &Budget) : Budget(Budget) {}

  void MacroExpands(const Token & /*Name*/, const MacroDefinition & /*Macro*/,
                    SourceRange /*Range*/,
                    const MacroArgs * /*Arguments*/) override {
    Budget.spend();
  }

  void LexedFileChanged(FileID /*File*/, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind /*Kind*/,
                        FileID /*Previous*/, SourceLocation /*Loc*/) override {
    if (Reason == LexedFileChangeReason::EnterFile && ++Includes > MostIncludes)
      llvm::reportFatalUsageError("it includes files more than 250,000 times");
  }

private:
  ParseBudget &Budget;
  unsigned Includes = 0;
};

class Instantiations : public TemplateInstantiationCallback {
  void initialize(const Sema & /*Semantics*/) override {}
  void finalize(const Sema & /*Semantics*/) override {}
  void atTemplateEnd(const Sema & /*Semantics*/,
                     const Sema::CodeSynthesisContext & /*What*/) override {}
  void atTemplateBegin(const Sema &Semantics,
                       const Sema::CodeSynthesisContext & /*What*/) override {
    if (++Count % InstantiationsPerLook == 0 &&
        Semantics.getASTContext().getASTAllocatedMemory() > MostAstBytes)
      llvm::reportFatalUsageError("its templates expand to more than 4 GiB");
  }

  unsigned Count = 0;
};

} // namespace

void ParseBudget::watch(Sema &Semantics) {
  Semantics.getPreprocessor().addPPCallbacks(
      std::make_unique<Preprocessing>(*this));
  Semantics.TemplateInstCallbacks.push_back(std::make_unique<Instantiations>());
}

void ParseBudget::countToken(const Token &Tok, const SourceManager &Sources) {
  if (!Tok.isAnnotation() && Tok.getLength() > LongestMadeToken &&
      Sources.isWrittenInScratchSpace(
          Sources.getSpellingLoc(Tok.getLocation())))
    llvm::reportFatalUsageError("a macro makes a token of more than 256 KiB");
  if (Tok.getLocation().isFileID())
    SpentOutsideMacros = Spent;
  spend();
}

void ParseBudget::spend() {
  if (++Spent > MostTokens)
    llvm::reportFatalUsageError(
        "its macros and includes expand to more than 50 million tokens");
  if (Spent - SpentOutsideMacros > MostTokensOfMacro)
    llvm::reportFatalUsageError(
        "one use of a macro expands to more than 5 million tokens");
}

void ParseBudget::countParsed(const Token &Tok) {
  Chain &Current = Open.back();
  const bool FollowsStatement =
      Previous == tok::semi || (Previous == tok::r_brace && !isOperator(Tok));
  if (Tok.is(tok::kw_else))
    Current = {.Branches = Current.Branches + 1};
  else if (FollowsStatement || Tok.is(tok::comma))
    Current = {};
  else if (isOperator(Tok))
    countOperator(Tok);
  if (Current.Arithmetic > MostArithmetic)
    llvm::reportFatalUsageError(
        "an expression has more than 50,000 arithmetic operators in a row");
  if (Current.Branches + Current.Others > MostOtherLinks)
    llvm::reportFatalUsageError(
        "a statement has more than 10,000 operators or branches in a row");

  Previous = Tok.getKind();
  if (nestingOf(Tok) > 0)
    Open.emplace_back();
  else if (nestingOf(Tok) < 0 && Open.size() > 1)
    Open.pop_back();
}

void ParseBudget::countOperator(const Token &Tok) {
  // A bracket deepens the tree only where it applies to another's result.
  const bool FollowsBracket =
      Previous == tok::r_paren || Previous == tok::r_square;
  if (Tok.isOneOf(tok::plus, tok::minus, tok::star, tok::slash))
    ++Open.back().Arithmetic;
  else if (nestingOf(Tok) == 0 || FollowsBracket)
    ++Open.back().Others;
}

} // namespace cudatidy
