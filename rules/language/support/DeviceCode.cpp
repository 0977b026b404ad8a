#include "language/support/DeviceCode.h"

#include "frontend/CudaDecls.h"
#include "syntax/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cudatidy {
namespace {

/// \p Function or, for a lambda with no specifier, the function that it is in.
const FunctionDecl *specifiedBy(const FunctionDecl &Function) {
  if (!isLambdaCallOperator(&Function) || hasExecutionSpecifier(Function))
    return &Function;
  const auto *Outer =
      dyn_cast_or_null<FunctionDecl>(Function.getParentFunctionOrMethod());
  return Outer ? specifiedBy(*Outer) : &Function;
}

bool overrides(const CXXMethodDecl &Method, const FunctionDecl &Base) {
  return llvm::any_of(Method.overridden_methods(), [&](const CXXMethodDecl *M) {
    return declaresSameEntity(M, &Base) || overrides(*M, Base);
  });
}

} // namespace

bool isMarkedForDevice(const FunctionDecl &Function) {
  const FunctionDecl &Marked = *specifiedBy(Function);
  return hasExecutionSpecifier(Marked) &&
         executionOf(Marked) != Execution::Host;
}

bool runsOnlyOnDevice(const FunctionDecl &Function) {
  const Execution Side = executionOf(*specifiedBy(Function));
  return Side == Execution::Kernel || Side == Execution::Device;
}

std::vector<const FunctionDecl *> markedForDevice(const View &V) {
  llvm::SetVector<const FunctionDecl *> Result;
  Result.insert_range(
      llvm::make_filter_range(V.Functions, [](const FunctionDecl *Function) {
        return isMarkedForDevice(*Function);
      }));
  // An instance lacks the branches that `if constexpr` discards.
  for (size_t I = 0, Instances = Result.size(); I < Instances; ++I)
    if (const auto *Pattern = Result[I]->getTemplateInstantiationPattern())
      Result.insert(Pattern);
  return {Result.begin(), Result.end()};
}

DeviceCode::DeviceCode(const View &V) : V(V) {
  // Kernels go first, so that a chain starts at one whenever it can.
  for (const FunctionDecl *Function : V.Functions)
    if (executionOf(*Function) == Execution::Kernel)
      reach({.Callee = Function});
  drain();
  for (const FunctionDecl *Function : V.Functions)
    if (runsOnlyOnDevice(*Function))
      reach({.Callee = Function});
  drain();
}

void DeviceCode::reach(const CallEdge &By) {
  const FunctionDecl *Definition = nullptr;
  if (!By.Callee->hasBody(Definition) ||
      executionOf(*Definition) == Execution::Host)
    return;
  // Of a library's functions, only a template can call back into the project.
  if (Place::of(*Definition).isUserCode() ||
      Definition->isTemplateInstantiation())
    Reached.try_emplace(Definition, By);
}

void DeviceCode::drain() {
  while (Walked < Reached.size()) {
    const FunctionDecl *Next = Reached.begin()[Walked++].first;
    Graph.add(*Next);
    for (const CallEdge &C : Graph.callsFrom(*Next))
      reach(C);
    if (Walked == Reached.size())
      reachOverriders();
  }
}

/// A virtual call may land in any class that device code constructs.
void DeviceCode::reachOverriders() {
  llvm::SetVector<const CXXRecordDecl *> Constructed;
  llvm::MapVector<const FunctionDecl *, CallEdge> Virtual;
  for (const CallEdge &C : calls()) {
    const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
    if (Method && Method->isVirtual())
      Virtual.try_emplace(Method, C);
    else if (isa_and_nonnull<CXXConstructorDecl>(Method))
      Constructed.insert(Method->getParent());
  }
  for (const auto &[Base, C] : Virtual)
    for (const CXXRecordDecl *Class : Constructed)
      for (const CXXMethodDecl *Method : Class->methods())
        if (overrides(*Method, *Base))
          reach({C.Caller, Method, C.At});
}

std::vector<const FunctionDecl *> DeviceCode::ownFunctions() const {
  std::vector<const FunctionDecl *> Result;
  llvm::copy_if(functions(), std::back_inserter(Result),
                [](const Decl *D) { return Place::of(*D).isUserCode(); });
  return Result;
}

std::vector<CallEdge> DeviceCode::chainTo(const FunctionDecl &Function) const {
  const auto *Link = Reached.find(&Function);
  if (Link == Reached.end())
    Link = llvm::find_if(Reached, [&](const auto &Entry) {
      return Entry.first->getTemplateInstantiationPattern() == &Function;
    });
  std::vector<CallEdge> Chain;
  for (; Link != Reached.end() && Link->second.Caller;
       Link = Reached.find(Link->second.Caller))
    Chain.push_back(Link->second);
  return Chain;
}

const FunctionDecl *DeviceCode::kernelOf(const FunctionDecl &Function) const {
  const std::vector<CallEdge> Chain = chainTo(Function);
  const FunctionDecl *Root = Chain.empty() ? &Function : Chain.back().Caller;
  return executionOf(*Root) == Execution::Kernel ? Root : nullptr;
}

void DeviceCode::noteChain(FindingBuilder &Finding,
                           const FunctionDecl &Function) const {
  for (const CallEdge &C : chainTo(Function))
    if (V.place(C.At).isUserCode())
      Finding.note(V.place(C.At), quoted(*C.Callee) + " is called here by " +
                                      describe(*C.Caller));
}

std::string describe(const FunctionDecl &Function) {
  if (isLambdaCallOperator(&Function))
    return isMarkedForDevice(Function) ? "a device lambda" : "a lambda";
  StringRef Kind = "function ";
  if (executionOf(Function) == Execution::Kernel)
    Kind = "kernel ";
  else if (runsOnlyOnDevice(Function))
    Kind = "__device__ function ";
  else if (isMarkedForDevice(Function))
    Kind = "__host__ __device__ function ";
  return Kind.str() + quoted(Function);
}

} // namespace cudatidy
