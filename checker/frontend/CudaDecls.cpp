#include "frontend/CudaDecls.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace cudatidy {

Storage storageOf(const VarDecl &Var) {
  if (Var.hasAttr<CUDASharedAttr>())
    return Storage::Shared;
  // Clang adds an implicit `__constant__` to constexpr variables.
  if (const auto *A = Var.getAttr<CUDAConstantAttr>(); A && !A->isImplicit())
    return Storage::Constant;
  if (const auto *A = Var.getAttr<CUDADeviceAttr>(); A && !A->isImplicit())
    return Storage::Device;
  return Storage::Plain;
}

bool isDynamicShared(const VarDecl &Var) {
  return storageOf(Var) == Storage::Shared && Var.hasExternalStorage() &&
         Var.getType()->isIncompleteArrayType();
}

Execution executionOf(const FunctionDecl &Function) {
  if (Function.hasAttr<CUDAGlobalAttr>())
    return Execution::Kernel;
  if (!Function.hasAttr<CUDADeviceAttr>())
    return Execution::Host;
  return Function.hasAttr<CUDAHostAttr>() ? Execution::HostDevice
                                          : Execution::Device;
}

} // namespace cudatidy
