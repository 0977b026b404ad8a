#include "frontend/ParseBudget.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateInstCallback.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr uint64_t MostTokens = 50'000'000;
constexpr size_t MostAstBytes = size_t(4) << 30U;
/// Adding up the AST's memory takes a walk over its slabs.
constexpr unsigned InstantiationsPerLook = 1U << 14U;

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

void ParseBudget::spend() {
  if (++Spent > MostTokens)
    llvm::reportFatalUsageError(
        "its macros and includes expand to more than 50 million tokens");
}

} // namespace cudatidy
