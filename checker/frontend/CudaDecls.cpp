#include "frontend/CudaDecls.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace cudatidy {
namespace {

/// A specifier on one declaration holds for all of them, and for instances.
template <typename Specifier> bool has(const FunctionDecl &Function) {
  if (Function.getMostRecentDecl()->hasAttr<Specifier>())
    return true;
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern && Pattern->getMostRecentDecl()->hasAttr<Specifier>();
}

} // namespace

Storage storageOf(const VarDecl &Var) {
  const VarDecl &Latest = *Var.getMostRecentDecl();
  if (Latest.hasAttr<CUDASharedAttr>())
    return Storage::Shared;
  if (Latest.hasAttr<CUDAConstantAttr>())
    return Storage::Constant;
  if (Latest.hasAttr<HIPManagedAttr>())
    return Storage::Managed;
  return Latest.hasAttr<CUDADeviceAttr>() ? Storage::Device : Storage::Plain;
}

bool isDynamicShared(const VarDecl &Var) {
  return storageOf(Var) == Storage::Shared && Var.hasExternalStorage() &&
         Var.getType()->isIncompleteArrayType();
}

Execution executionOf(const FunctionDecl &Function) {
  if (has<CUDAGlobalAttr>(Function))
    return Execution::Kernel;
  const bool OnHost = has<CUDAHostAttr>(Function);
  if (has<CUDADeviceAttr>(Function))
    return OnHost ? Execution::HostDevice : Execution::Device;
  const bool FollowsCaller = Function.isImplicit() || Function.isDefaulted() ||
                             Function.isConstexpr() ||
                             isLambdaCallOperator(&Function);
  return FollowsCaller && !OnHost ? Execution::HostDevice : Execution::Host;
}

bool hasExecutionSpecifier(const FunctionDecl &Function) {
  return has<CUDAGlobalAttr>(Function) || has<CUDADeviceAttr>(Function) ||
         has<CUDAHostAttr>(Function);
}

} // namespace cudatidy
