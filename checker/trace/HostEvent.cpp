#include "trace/HostEvent.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"

namespace cudatidy {

int64_t KernelTrace::staticSharedBytes() const {
  int64_t Total = 0;
  for (const Object *Shared : SharedObjects)
    if (!Shared->DynamicBase && Shared->Size)
      Total += Shared->Size.constant().value_or(0);
  return Total;
}

std::optional<int64_t> KernelTrace::launchBound() const {
  const auto *Bounds = Kernel->getAttr<clang::CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return std::nullopt;
  const std::optional<llvm::APSInt> Limit =
      Bounds->getMaxThreads()->getIntegerConstantExpr(Kernel->getASTContext());
  if (!Limit || !Limit->isStrictlyPositive())
    return std::nullopt;
  return Limit->tryExtValue();
}

std::vector<const void *> LaunchFields::signature() const {
  std::vector<const void *> Parts = {Kernel, SharedBytes.node()};
  for (const Term Part : llvm::concat<const Term>(Grid, Block, Arguments))
    Parts.push_back(Part.node());
  return Parts;
}

} // namespace cudatidy
