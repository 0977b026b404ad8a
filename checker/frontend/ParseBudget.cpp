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
constexpr size_t MostAstBytes = size_t(4) << 30U;
/// Clang's time grows with the square of an expression's depth.
constexpr unsigned LongestChain = 10'000;
/// Adding up the AST's memory takes a walk over its slabs.
constexpr unsigned InstantiationsPerLook = 1U << 14U;

/// Calls and subscripts count: they too add a level to the tree.
bool isOperator(const Token &Tok) {
  return tok::getPunctuatorSpelling(Tok.getKind()) && nestingOf(Tok) >= 0 &&
         !Tok.isOneOf(tok::l_brace, tok::semi, tok::comma, tok::colon,
                      tok::coloncolon);
}

class Expansions : public PPCallbacks {
public:
  explicit Expansions(ParseBudget &Budget) : Budget(Budget) {}

  void MacroExpands(const Token & /*Name*/, const MacroDefinition & /*Macro*/,
                    SourceRange /*Range*/,
                    const MacroArgs * /*Arguments*/) override {
    Budget.spend();
  }

private:
  ParseBudget &Budget;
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
      std::make_unique<Expansions>(*this));
  Semantics.TemplateInstCallbacks.push_back(std::make_unique<Instantiations>());
}

void ParseBudget::countToken(const Token &Tok) {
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
  Previous = Tok.getKind();
  if (Tok.is(tok::kw_else))
    Current.Length = ++Current.Branches;
  else if (FollowsStatement || Tok.is(tok::comma))
    Current = {};
  if (isOperator(Tok) && ++Current.Length > LongestChain)
    llvm::reportFatalUsageError(
        "a statement has more than 10,000 operators or branches in a row");
  if (nestingOf(Tok) > 0)
    Open.emplace_back();
  else if (nestingOf(Tok) < 0 && Open.size() > 1)
    Open.pop_back();
}

} // namespace cudatidy
