#include "language/hostcall/DirectCalls.h"

#include "language/support/DeviceCode.h"
#include "syntax/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace clang;

namespace cudatidy {
namespace {

/// Why the device cannot call a function.
enum class Obstacle : uint8_t { None, Host, Constexpr, HostLambda };

/// nvcc has device code for the library's mathematics whatever the arguments,
/// though the toolkit marks only some overloads.
bool hasDeviceOverload(const FunctionDecl &Function) {
  if (isa<CXXMethodDecl>(Function) || !Function.getIdentifier())
    return false;
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  if (llvm::any_of(Function.redecls(), [&](const FunctionDecl *D) {
        return llvm::sys::path::filename(Sources.getFilename(
                   Sources.getExpansionLoc(D->getLocation()))) == "cmath";
      }))
    return true;
  const DeclContext *Scope = Function.getDeclContext()->getRedeclContext();
  return llvm::any_of(Scope->lookup(Function.getDeclName()), [](const auto *D) {
    const FunctionDecl *Other = D->getUnderlyingDecl()->getAsFunction();
    return Other && isMarkedForDevice(*Other);
  });
}

/// The compiler's own functions, and the parts of the standard library that
/// nvcc lets any code call.
bool isAlwaysCallable(const FunctionDecl &Function) {
  const NamedDecl *Named = &Function;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    Named = Method->getParent();
  const StringRef Name = Named->getIdentifier() ? Named->getName() : "";
  return Name.starts_with("__") ||
         (!isa<CXXMethodDecl>(Function) &&
          Function.getDeclName().isAnyOperatorNewOrDelete()) ||
         (Named->isInStdNamespace() &&
          llvm::is_contained({"move", "forward", "initializer_list"}, Name));
}

Obstacle obstacleTo(const FunctionDecl &Callee,
                    const CompileSettings &Settings) {
  if (isMarkedForDevice(Callee) || Callee.isImplicit() || Callee.isDefaulted())
    return Obstacle::None;
  if (Settings.ImplicitDevice && Callee.isDefined())
    return Obstacle::None;
  if (isLambdaCallOperator(&Callee))
    return Callee.getParentFunctionOrMethod() && !Settings.RelaxedConstexpr &&
                   Place::of(Callee).isUserCode()
               ? Obstacle::HostLambda
               : Obstacle::None;
  if (!Place::of(Callee).isUserCode() &&
      (isAlwaysCallable(Callee) || hasDeviceOverload(Callee)))
    return Obstacle::None;
  if (Callee.isConstexpr())
    return Settings.RelaxedConstexpr ? Obstacle::None : Obstacle::Constexpr;
  return Obstacle::Host;
}

std::string problemOf(Obstacle Kind, const std::string &Name) {
  if (Kind == Obstacle::HostLambda)
    return "a lambda that is compiled only for the host";
  if (Kind == Obstacle::Constexpr)
    return "constexpr host function " + Name +
           " without --expt-relaxed-constexpr";
  return "host function " + Name;
}

StringRef wayOutOf(Obstacle Kind, bool IsOwn) {
  if (Kind == Obstacle::HostLambda)
    return "mark the lambda __device__, and compile with --extended-lambda";
  if (Kind == Obstacle::Constexpr)
    return IsOwn ? "mark it __host__ __device__, or compile with "
                   "--expt-relaxed-constexpr"
                 : "use its counterpart in cuda::std, or compile with "
                   "--expt-relaxed-constexpr";
  return IsOwn ? "mark it __host__ __device__, or keep the call on the host "
                 "with '#ifndef __CUDA_ARCH__'"
               : "use a device counterpart, or keep the call on the host with "
                 "'#ifndef __CUDA_ARCH__'";
}

class CallChecker {
public:
  CallChecker(const Unit &U, const View &V, Reporter &Report)
      : U(U), V(V), Code(V), Report(Report) {}

  void run() {
    for (const CallEdge &C : Code.calls())
      checkCall(C);
  }

private:
  void checkCall(const CallEdge &C) {
    const Obstacle Kind = obstacleTo(*C.Callee, U.Settings);
    if (Kind == Obstacle::None || isInsideReported(*C.Caller) ||
        isPartOfThrow(*C.Caller, C.At.getBegin()))
      return;
    // A library's own calls are its business, but not those it makes for us.
    const CallEdge *Shown = &C;
    const std::vector<CallEdge> Chain = Code.chainTo(*C.Caller);
    if (!V.place(C.At).isUserCode()) {
      const auto Own = llvm::find_if(
          Chain, [&](const CallEdge &L) { return V.place(L.At).isUserCode(); });
      if (Own == Chain.end() || !Place::of(*C.Callee).isUserCode())
        return;
      Shown = &*Own;
    }

    report(Kind, *Shown->Caller, V.place(Shown->At), quoted(*C.Callee),
           Place::of(*C.Callee));
  }

  /// Whether an earlier call on the way to \p Function is already at fault.
  [[nodiscard]] bool isInsideReported(const FunctionDecl &Function) const {
    return llvm::any_of(Code.chainTo(Function), [&](const CallEdge &Link) {
      return obstacleTo(*Link.Callee, U.Settings) != Obstacle::None;
    });
  }

  /// Making or handling an exception belongs to cuda-device-exception.
  [[nodiscard]] bool isPartOfThrow(const FunctionDecl &Function,
                                   SourceLocation At) const {
    bool Inside = false;
    forEachStmt(Function, Walk::Written, [&](const Stmt &S) {
      Inside |= isa<CXXThrowExpr, CXXCatchStmt>(S) && holds(S, At);
    });
    return Inside;
  }

  [[nodiscard]] bool holds(const Stmt &S, SourceLocation At) const {
    const SourceManager &Sources = V.Context->getSourceManager();
    return S.getSourceRange().isValid() &&
           Sources.isPointWithin(
               Sources.getExpansionLoc(At),
               Sources.getExpansionLoc(S.getBeginLoc()),
               Sources.getExpansionRange(S.getEndLoc()).getEnd());
  }

  /// One statement, such as `std::cout << a << b`, is one fault.
  void report(Obstacle Kind, const FunctionDecl &Caller, const Place &At,
              const std::string &Name, const Place &Declared) {
    const Location Where = locate(At);
    if (!Lines.emplace(Where.File, Where.Line).second)
      return;
    FindingBuilder Finding =
        Report.report(Level::Error, At,
                      describe(Caller) + " calls " + problemOf(Kind, Name) +
                          (runsOnlyOnDevice(Caller) ? "" : " on the device"));
    Code.noteChain(Finding, Caller);
    const bool IsOwn = Declared.isUserCode();
    Finding.note(IsOwn ? Declared : At, wayOutOf(Kind, IsOwn));
  }

  const Unit &U;
  const View &V;
  const DeviceCode Code;
  Reporter &Report;
  std::set<std::pair<std::string, unsigned>> Lines;
};

} // namespace

void checkDirectCalls(const Unit &U, const View &V, Reporter &Report) {
  CallChecker(U, V, Report).run();
}

} // namespace cudatidy
