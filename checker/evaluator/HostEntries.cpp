#include "evaluator/HostEntries.h"

#include "evaluator/library/Library.h"
#include "evaluator/library/rows/Rows.h"
#include "frontend/CudaDecls.h"
#include "frontend/UnreadBodies.h"
#include "syntax/CallGraph.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cudatidy {
namespace {

/// A lambda or a local class belongs to the function around it.
bool isInDeviceCode(const FunctionDecl &Function) {
  for (const DeclContext *In = &Function; In; In = In->getParent())
    if (const auto *Around = dyn_cast<FunctionDecl>(In))
      if (const Execution Side = executionOf(*Around);
          Side == Execution::Kernel || Side == Execution::Device)
        return true;
  return false;
}

bool leadsToTheGpu(const FunctionDecl &Callee,
                   ArrayRef<std::string> DefinedElsewhere) {
  const StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  if (llvm::binary_search(DefinedElsewhere, Name) && !isDefinedInUnit(Callee))
    return true;
  return executionOf(Callee) == Execution::Kernel || isAboutTheGpu(Callee);
}

/// Whether \p Function launches something, or names a variable of the device.
bool touchesTheGpu(const FunctionDecl &Function) {
  bool Found = false;
  forEachStmt(Function, Walk::Written, [&](const Stmt &S) {
    const auto *Var = isa<DeclRefExpr, MemberExpr>(S)
                          ? dyn_cast<VarDecl>(namedBy(cast<Expr>(S)))
                          : nullptr;
    Found |= isa<CUDAKernelCallExpr>(S) ||
             (Var && storageOf(*Var) != Storage::Plain);
  });
  return Found;
}

} // namespace

std::vector<const FunctionDecl *>
hostEntries(const View &Host, ArrayRef<std::string> DefinedElsewhere,
            ArrayRef<DescribedFunction> Described) {
  CallGraph Graph(Walk::Written);
  for (const FunctionDecl *Function : Host.Functions)
    if (!isInDeviceCode(*Function))
      Graph.add(*Function);

  llvm::SetVector<const FunctionDecl *> UseCuda;
  // Owning an object is no use of what its destructor does.
  const auto Matters = [&](const CallEdge &Edge) {
    return !isa<CXXDestructorDecl>(Edge.Callee) &&
           (leadsToTheGpu(*Edge.Callee, DefinedElsewhere) ||
            findRow(*Edge.Callee, Described, /*BuiltIn=*/false) ||
            UseCuda.contains(Edge.Callee->getDefinition()));
  };
  for (const FunctionDecl *Function : Graph.postOrder())
    if (touchesTheGpu(*Function) ||
        llvm::any_of(Graph.callsFrom(*Function), Matters))
      UseCuda.insert(Function);

  // A destructor may be called by a library, where the graph does not show it.
  std::vector<const FunctionDecl *> Entries;
  for (const bool Destructors : {false, true})
    for (const FunctionDecl *Function : llvm::reverse(UseCuda))
      if (isa<CXXDestructorDecl>(Function) == Destructors)
        Entries.insert(Function->isMain() ? Entries.begin() : Entries.end(),
                       Function);
  return Entries;
}

llvm::DenseSet<const FunctionDecl *> calledFunctions(const View &Host) {
  llvm::DenseSet<const FunctionDecl *> Called;
  for (const FunctionDecl *Function : Host.Functions)
    forEachStmt(*Function, Walk::Written, [&](const Stmt &S) {
      const auto *Call = dyn_cast<CallExpr>(&S);
      const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      if (Callee && Callee->hasBody(Callee) && Callee != Function)
        Called.insert(Callee);
    });
  return Called;
}

} // namespace cudatidy
