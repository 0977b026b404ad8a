#include "evaluator/HostEntries.h"

#include "evaluator/library/Library.h"
#include "frontend/CudaDecls.h"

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

class CallGraph {
public:
  CallGraph(const View &Host, ArrayRef<std::string> DefinedElsewhere)
      : DefinedElsewhere(DefinedElsewhere) {
    for (const FunctionDecl *Function : Host.Functions) {
      if (isInDeviceCode(*Function))
        continue;
      Node &Caller = Nodes[Function];
      scan(Function->getBody(), Caller);
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
        for (const CXXCtorInitializer *Init : Constructor->inits())
          scan(Init->getInit(), Caller);
    }
  }

  std::vector<const FunctionDecl *> entries() {
    for (const auto &[Function, Unused] : llvm::reverse(Nodes))
      visit(Function);
    // A destructor is called where no expression names it.
    std::vector<const FunctionDecl *> Entries;
    for (const bool Destructors : {false, true})
      for (const FunctionDecl *Function : llvm::reverse(Order))
        if (Nodes[Function].UsesCuda &&
            isa<CXXDestructorDecl>(Function) == Destructors)
          Entries.insert(Function->isMain() ? Entries.begin() : Entries.end(),
                         Function);
    return Entries;
  }

private:
  struct Node {
    std::vector<const FunctionDecl *> Callees;
    bool UsesCuda = false;
    bool Visited = false;
  };

  void refer(const ValueDecl *To, Node &From) const {
    if (const auto *Var = dyn_cast<VarDecl>(To))
      From.UsesCuda |= storageOf(*Var) != Storage::Plain;
    const auto *Function = dyn_cast<FunctionDecl>(To);
    if (!Function)
      return;
    const StringRef Name = Function->getIdentifier() ? Function->getName() : "";
    From.UsesCuda |=
        executionOf(*Function) == Execution::Kernel ||
        Name.starts_with("cuda") || isAboutTheGpu(*Function) ||
        (llvm::binary_search(DefinedElsewhere, Name) && !Function->hasBody());
    const FunctionDecl *Definition = nullptr;
    if (Function->getBody(Definition))
      From.Callees.push_back(Definition);
  }

  void scan(const Stmt *Root, Node &From) const {
    llvm::SmallVector<const Stmt *, 32> Work = {Root};
    while (!Work.empty()) {
      const Stmt *S = Work.pop_back_val();
      if (!S)
        continue;
      if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
        refer(Reference->getDecl(), From);
      else if (const auto *Member = dyn_cast<MemberExpr>(S))
        refer(Member->getMemberDecl(), From);
      else if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
        refer(Made->getConstructor(), From);
      From.UsesCuda |= isa<CUDAKernelCallExpr>(S);
      llvm::append_range(Work, S->children());
    }
  }

  bool visit(const FunctionDecl *Function) {
    auto *const Known = Nodes.find(Function);
    if (Known == Nodes.end())
      return false;
    Node &N = Known->second;
    if (!std::exchange(N.Visited, true)) {
      for (const FunctionDecl *Callee : N.Callees)
        N.UsesCuda |= visit(Callee);
      Order.push_back(Function);
    }
    return N.UsesCuda;
  }

  ArrayRef<std::string> DefinedElsewhere;
  llvm::MapVector<const FunctionDecl *, Node> Nodes;
  std::vector<const FunctionDecl *> Order; ///< Callees first.
};

} // namespace

std::vector<const FunctionDecl *>
hostEntries(const View &Host, ArrayRef<std::string> DefinedElsewhere) {
  return CallGraph(Host, DefinedElsewhere).entries();
}

} // namespace cudatidy
