// A plugin that scripts/lint loads into clang-tidy. It keeps the checks from
// walking the library headers, which would take most of their time.
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class ScopeSetter : public ASTConsumer {
  void HandleTranslationUnit(ASTContext &Context) override {
    const SourceManager &Sources = Context.getSourceManager();
    std::vector<Decl *> Ours;
    for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
      if (D->getLocation().isValid() &&
          !Sources.isInSystemHeader(Sources.getExpansionLoc(D->getLocation())))
        Ours.push_back(D);
    Context.setTraversalScope(Ours);
  }
};

class ScopeAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance & /*Clang*/,
                                                 StringRef /*File*/) override {
    return std::make_unique<ScopeSetter>();
  }
  bool ParseArgs(const CompilerInstance & /*Clang*/,
                 const std::vector<std::string> & /*Args*/) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<ScopeAction>
    Registered("lint-scope", "limits AST traversal to the project's code");

} // namespace
