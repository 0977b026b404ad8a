#include "syntax/Kernels.h"

#include "frontend/CudaDecls.h"
#include "frontend/Place.h"

using namespace clang;

namespace cudatidy {
namespace {

void collect(const DeclContext &Scope,
             std::vector<const FunctionTemplateDecl *> &Found) {
  // What is precompiled is not the project's.
  for (const Decl *D : Scope.noload_decls()) {
    const auto *Template = dyn_cast<FunctionTemplateDecl>(D);
    if (isa<NamespaceDecl, LinkageSpecDecl>(D) && Place::of(*D).isUserCode())
      collect(*cast<DeclContext>(D), Found);
    else if (Template && Template->isThisDeclarationADefinition() &&
             Place::of(*D).isUserCode() &&
             executionOf(*Template->getTemplatedDecl()) == Execution::Kernel)
      Found.push_back(Template);
  }
}

} // namespace

std::string instanceName(const FunctionDecl &Kernel) {
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Kernel.getNameForDiagnostic(Stream,
                              Kernel.getASTContext().getPrintingPolicy(),
                              /*Qualified=*/true);
  return Name;
}

std::vector<const FunctionTemplateDecl *>
kernelTemplatesOf(const ASTContext &Context) {
  std::vector<const FunctionTemplateDecl *> Found;
  collect(*Context.getTranslationUnitDecl(), Found);
  return Found;
}

} // namespace cudatidy
