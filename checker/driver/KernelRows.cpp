#include "driver/KernelRows.h"

#include "findings/Reporter.h"

namespace cudatidy {

std::string nameOf(const clang::FunctionDecl &Kernel) {
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Kernel.getNameForDiagnostic(Stream, Kernel.getASTContext().getPrintingPolicy(),
                              /*Qualified=*/true);
  return Name;
}

KernelRow rowOf(const KernelRun &Run) {
  return {.Definition = locate(Place::of(*Run.Code.Kernel)),
          .Name = nameOf(*Run.Code.Kernel)};
}

} // namespace cudatidy
