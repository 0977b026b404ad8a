#include "language/support/Launches.h"

#include "frontend/CudaDecls.h"
#include "language/support/DeviceCode.h"
#include "syntax/Syntax.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cudatidy {

ArrayRef<KernelUse> kernelUses(const View &V) {
  if (V.KernelUses)
    return *V.KernelUses;
  CallGraph Graph(Walk::Run);
  for (const FunctionDecl *Function : V.Functions)
    if (!runsOnlyOnDevice(*Function))
      Graph.add(*Function);
  std::vector<KernelUse> &Uses = V.KernelUses.emplace();
  for (const CallEdge &C : Graph.calls())
    if (executionOf(*C.Callee) == Execution::Kernel)
      Uses.push_back({C.Callee, C.Caller, V.place(C.At)});
  return Uses;
}

std::vector<const FunctionDecl *> kernelsOf(const View &V) {
  llvm::SetVector<const FunctionDecl *> Kernels;
  for (const FunctionDecl *Function : V.Functions)
    if (executionOf(*Function) == Execution::Kernel)
      Kernels.insert(Function);
  for (const KernelUse &Use : kernelUses(V)) {
    const FunctionDecl *Definition = Use.Kernel->getDefinition();
    Kernels.insert(Definition ? Definition : Use.Kernel->getCanonicalDecl());
  }
  return {Kernels.begin(), Kernels.end()};
}

bool isLaunch(const CallExpr &Call) {
  static constexpr std::array<StringRef, 4> Launchers = {
      "cudaLaunchKernel", "cudaLaunchKernelEx", "cudaLaunchKernelExC",
      "cudaLaunchCooperativeKernel"};
  return isa<CUDAKernelCallExpr>(Call) ||
         llvm::is_contained(Launchers, systemCallee(Call));
}

Place firstUseOf(const View &V, const FunctionDecl &Kernel) {
  for (const KernelUse &Use : kernelUses(V))
    if (declaresSameEntity(Use.Kernel, &Kernel))
      return Use.At;
  return {};
}

bool isDeviceVariable(const VarDecl &Var) {
  const Storage Kind = storageOf(Var);
  return Kind != Storage::Plain && Kind != Storage::Shared;
}

} // namespace cudatidy
