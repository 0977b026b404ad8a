#include "syntax/Kernels.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cudatidy {

std::string instanceName(const FunctionDecl &Kernel) {
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Kernel.getNameForDiagnostic(Stream,
                              Kernel.getASTContext().getPrintingPolicy(),
                              /*Qualified=*/true);
  return Name;
}

} // namespace cudatidy
