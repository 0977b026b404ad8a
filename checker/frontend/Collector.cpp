#include "frontend/Collector.h"

#include "frontend/CudaDecls.h"
#include "frontend/StandIns.h"
#include "frontend/dialect/ArrayBounds.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy {
namespace {

class Collector : public DynamicRecursiveASTVisitor {
public:
  Collector(const ErrorLog &Log, View &Result)
      : Log(Log), MadeUp(Log), Result(Result),
        Sources(Result.Context->getSourceManager()) {
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(Decl *D) override {
    if (!D || !Place::of(*D).isUserCode())
      return true;
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      return inside(*Function, [&] {
        return DynamicRecursiveASTVisitor::TraverseDecl(D);
      });
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseLambdaExpr(LambdaExpr *Lambda) override {
    return inside(*Lambda->getCallOperator(), [&] {
      return DynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda);
    });
  }

  bool VisitVarDecl(VarDecl *Var) override {
    if (Var->isTemplated() || isa<ParmVarDecl>(Var) || !Seen.insert(Var).second)
      return true;
    foldArrayBounds(*Var);
    const bool InMemorySpace = storageOf(*Var) != Storage::Plain;
    const bool IsGlobal = Var->isFileVarDecl() || Var->isStaticLocal() ||
                          (InMemorySpace && Var->hasLocalStorage());
    if (IsGlobal && (Log.Uncertain.empty() || !MadeUp.reach(*Var)))
      Result.Globals.push_back(Var);
    if (Var->isInvalidDecl())
      markBroken();
    else if (Var->getType()->isVariableArrayType() &&
             (OnDevice || InMemorySpace))
      reject(diag::err_cuda_vla, Var->getLocation(),
             "an array in device code needs a constant bound");
    return true;
  }

  bool VisitRecoveryExpr(RecoveryExpr * /*Error*/) override {
    markBroken();
    return true;
  }

  // Clang makes an alias that it could not parse stand for `int`.
  bool VisitTypedefTypeLoc(TypedefTypeLoc Written) override {
    for (const TypedefType *Alias = Written.getTypePtr(); Alias;
         Alias = Alias->desugar()->getAs<TypedefType>())
      if (Alias->getDecl()->isInvalidDecl())
        markMistyped();
    if (MadeUp.reach(*Written.getDecl()))
      markMistyped();
    return true;
  }

  bool VisitRecordTypeLoc(RecordTypeLoc Written) override {
    if (MadeUp.reachLayout(*Written.getDecl()))
      markMistyped();
    return true;
  }

  bool VisitMemberExpr(MemberExpr *Use) override {
    if (MadeUp.reachUseOf(*Use->getMemberDecl()))
      markMistyped();
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Use) override {
    if (MadeUp.reachUseOf(*Use->getDecl()))
      markMistyped();
    if (const auto *Function = dyn_cast<FunctionDecl>(Use->getDecl());
        Function &&
        (MadeUp.reachArguments(*Use) || isUncertainInstance(*Function, *Use))) {
      Uncertain.insert(Function);
      Result.Broken.insert(Function);
      Result.Mistyped.insert(Function);
    }
    return true;
  }

  // Clang sees plain C++, so it leaves these errors of nvcc's to us.
  bool VisitCXXThrowExpr(CXXThrowExpr *Throw) override {
    if (OnDevice)
      reject(diag::err_cuda_device_exceptions, Throw->getThrowLoc(),
             "cannot use 'throw' in device code");
    return true;
  }

  bool VisitCXXTryStmt(CXXTryStmt *Try) override {
    if (OnDevice)
      reject(diag::err_cuda_device_exceptions, Try->getTryLoc(),
             "cannot use 'try' in device code");
    return true;
  }

  std::vector<SourceRange> DeviceBodies;

private:
  bool inside(const FunctionDecl &Function, llvm::function_ref<bool()> Walk) {
    if (!Function.doesThisDeclarationHaveABody() &&
        !Function.hasSkippedBody() && !lostItsBody(Function))
      return Walk();
    if (!Seen.insert(&Function).second)
      return true;
    const bool DeviceOnly = isDeviceOnly(Function);
    if (const Stmt *Body = Function.getBody(); Body && DeviceOnly)
      DeviceBodies.push_back(
          Sources.getExpansionRange(Body->getSourceRange()).getAsRange());
    const llvm::SaveAndRestore Side(OnDevice, !Result.Archs.empty() &&
                                                  (OnDevice || DeviceOnly));
    Enclosing.push_back(&Function);
    if (!Function.isTemplated() && !Function.isImplicit())
      Result.Functions.push_back(&Function);
    if (Log.damages(Function))
      markBroken();
    if (Log.Uncertain.touches(Function))
      markMistyped();
    Walk();
    Enclosing.pop_back();
    return true;
  }

  static bool lostItsBody(const FunctionDecl &Function) {
    return Function.isInvalidDecl() && Function.isTemplateInstantiation();
  }

  /// Whether a missing header could have changed the template arguments with
  /// which \p Use names \p Function.
  [[nodiscard]] bool isUncertainInstance(const FunctionDecl &Function,
                                         const DeclRefExpr &Use) const {
    if (Log.Uncertain.empty() || !Function.isTemplateInstantiation())
      return false;
    return Log.Uncertain.touches(Use.getSourceRange(), Sources) ||
           (!Enclosing.empty() && Uncertain.contains(Enclosing.back()));
  }

  void markMistyped() {
    markBroken();
    Result.Mistyped.insert_range(Enclosing);
  }

  void markBroken() {
    for (const FunctionDecl *Function : Enclosing)
      if (!Function->isTemplated())
        Result.Broken.insert(Function);
  }

  void reject(unsigned Id, SourceLocation Loc, StringRef Message) {
    if (Enclosing.empty() || Enclosing.back()->isTemplated())
      return;
    markBroken();
    if (Rejected.insert(Loc).second)
      Result.Errors.push_back({Id, Result.place(Loc), Message.str()});
  }

  const ErrorLog &Log;
  StandIns MadeUp;
  View &Result;
  const SourceManager &Sources;
  llvm::DenseSet<const Decl *> Seen;
  /// Instantiations whose arguments may not be the real ones.
  llvm::DenseSet<const FunctionDecl *> Uncertain;
  llvm::DenseSet<SourceLocation> Rejected;
  SmallVector<const FunctionDecl *> Enclosing;
  bool OnDevice = false;
};

} // namespace

bool isDeviceOnly(const Decl &D) {
  const FunctionDecl *Function = D.getAsFunction();
  const Execution Side = Function ? executionOf(*Function) : Execution::Host;
  return Side == Execution::Kernel || Side == Execution::Device;
}

bool isInstance(const Decl &D) {
  if (const auto *Var = dyn_cast<VarDecl>(&D))
    return isTemplateInstantiation(Var->getTemplateSpecializationKind());
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  return Function && Function->isTemplateInstantiation();
}

void addMembersOf(Decl &D, std::vector<Decl *> &Found) {
  if (!Place::of(D).isUserCode())
    return;
  if (!isa<NamespaceDecl, LinkageSpecDecl>(D))
    Found.push_back(&D);
  else
    for (Decl *Member : cast<DeclContext>(D).noload_decls())
      addMembersOf(*Member, Found);
}

std::vector<SourceRange> collect(ArrayRef<Decl *> Roots, const ErrorLog &Log,
                                 View &Result) {
  Result.Errors = Log.Errors;
  Collector Walker(Log, Result);
  for (Decl *Root : Roots)
    Walker.TraverseDecl(Root);
  // Code must never go missing without an error that says so.
  if (Result.Errors.empty())
    for (const FunctionDecl *Function : Result.Functions)
      if (Result.Broken.contains(Function))
        Result.Errors.push_back({0, Place::of(*Function),
                                 "cannot parse the definition of '" +
                                     Function->getNameAsString() + "'"});
  return std::move(Walker.DeviceBodies);
}

} // namespace cudatidy
