#include "trace/HostEvent.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/TypeSwitch.h"

namespace cudatidy {

const ApiCall *apiCallOf(const Event &E) {
  return llvm::TypeSwitch<const Event *, const ApiCall *>(&E)
      .Case<Allocation, Release, Copy, Fill, Launch, DeviceCall, Wait, Record,
            Registration, SymbolQuery, SharedOptIn, PeerAccess, GraphStep,
            HostCallback, OpaqueCall>([](const ApiCall *Api) { return Api; })
      .Default(nullptr);
}

Term isBroken(Requirement::Relation Is, Term Value, Term Bound) {
  switch (Is) {
  case Requirement::Relation::AtLeast:
    return less(Value, Bound);
  case Requirement::Relation::AtMost:
    return less(Bound, Value);
  case Requirement::Relation::Equal:
    return negation(equal(Value, Bound));
  case Requirement::Relation::Multiple:
    return nonZero(Value % Bound);
  default:
    return equal(Value, 0);
  }
}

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

Extents declaredCluster(const clang::FunctionDecl &Kernel, TermPool &Pool) {
  Extents Declared;
  for (const auto *Mark : Kernel.specific_attrs<clang::AnnotateAttr>()) {
    if (Mark->getAnnotation() != "cuda_tidy_cluster_dims" ||
        Mark->args().empty())
      continue;
    Declared.fill(Pool.constant(1));
    for (auto [Extent, Given] : llvm::zip(Declared, Mark->args()))
      if (const auto Value =
              Given->getIntegerConstantExpr(Kernel.getASTContext()))
        Extent = Pool.constant(Value->getExtValue());
  }
  return Declared;
}

std::vector<const void *> LaunchFields::signature() const {
  std::vector<const void *> Parts = {Kernel, SharedBytes.node()};
  for (const Term Part : llvm::concat<const Term>(Grid, Block, Arguments))
    Parts.push_back(Part.node());
  return Parts;
}

} // namespace cudatidy
