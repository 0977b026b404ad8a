#include "evaluator/Effects.h"

#include "evaluator/library/Library.h"
#include "evaluator/ptx/Opcodes.h"
#include "frontend/CudaDecls.h"
#include "syntax/Syntax.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace cudatidy {
namespace {

SmallVector<const FunctionDecl *, 1>
callOperatorsOf(const CXXRecordDecl &Class) {
  SmallVector<const FunctionDecl *, 1> Found;
  for (const NamedDecl *Member : Class.lookup(
           Class.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)))
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      llvm::copy_if(Template->specializations(), std::back_inserter(Found),
                    [](const FunctionDecl *F) { return F->hasBody(); });
    else if (const auto *Method = dyn_cast<CXXMethodDecl>(Member))
      Found.push_back(Method);
  return Found;
}

bool outlivesFrames(const VarDecl &Var) {
  return (!Var.hasLocalStorage() || storageOf(Var) == Storage::Shared) &&
         !Var.getType().isConstant(Var.getASTContext());
}

} // namespace

SmallVector<const FunctionDecl *, 1> functionsBehind(const Expr &Argument) {
  if (const CXXRecordDecl *Class = Argument.getType()->getAsCXXRecordDecl())
    return Class->hasDefinition() &&
                   (Place::of(*Class).isUserCode() || isBinder(*Class))
               ? callOperatorsOf(*Class->getDefinition())
               : SmallVector<const FunctionDecl *, 1>();
  if (const auto *Function = dyn_cast_if_present<FunctionDecl>(
          Argument.IgnoreImplicit()->getReferencedDeclOfCallee()))
    return {Function};
  return {};
}

void Effects::add(const Effects &Other) {
  UsesCuda |= Other.UsesCuda;
  CallsUnseen |= Other.CallsUnseen;
  Synchronises |= Other.Synchronises;
  DependsOnThread |= Other.DependsOnThread;
  Blocks |= Other.Blocks;
  Variables.insert_range(Other.Variables);
}

void EffectCache::scan(const Stmt &S, Direct &Found) {
  Effects &Own = Found.Own;
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(&S)) {
    const PtxText Code(Asm->getAsmString());
    Own.Synchronises |= hasTrait(Code, Orders);
    Own.DependsOnThread |=
        hasTrait(Code, AcrossLanes) || Code.readsSpecialRegister();
  }
  if (const auto *Invocation = dyn_cast<CallExpr>(&S)) {
    const auto *Method =
        dyn_cast_if_present<CXXMethodDecl>(Invocation->getDirectCallee());
    Own.CallsUnseen |= !Invocation->getDirectCallee() ||
                       (Method && Method->isVirtual() && !isInLibrary(*Method));
    // A library calls these where no expression names them.
    for (const Expr *Argument : Invocation->arguments())
      Found.Callees.insert_range(functionsBehind(*Argument));
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&S))
    Found.Callees.insert_range(functionsBehind(*Lambda));
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
      Cast && Cast->getCastKind() == CK_LValueToRValue &&
      Cast->getType()->isArithmeticType())
    Found.Reads.insert(Cast->getSubExpr()->IgnoreParens());
  const bool IsRead = Found.Reads.erase(&S);
  const auto *Var = isa<DeclRefExpr, MemberExpr>(S)
                        ? dyn_cast<VarDecl>(namedBy(cast<Expr>(S)))
                        : nullptr;
  if (Var && !Place::of(*Var).isUserCode()) {
    // The toolkit declares `threadIdx` and its like, and never defines them.
    Own.DependsOnThread |=
        Var->hasExternalStorage() && Var->getType()->isRecordType();
  } else if (Var && outlivesFrames(*Var)) {
    Own.UsesCuda |= storageOf(*Var) != Storage::Plain;
    if (!IsRead || storageOf(*Var) != Storage::Plain)
      Own.Variables.insert(Var);
  }
}

void EffectCache::scan(const FunctionDecl &Definition, Direct &Found) {
  forEachStmt(Definition, Walk::Run, [&](const Stmt &S) { scan(S, Found); });
  Graph.add(Definition);
  for (const CallEdge &Edge : Graph.callsFrom(Definition))
    Found.Callees.insert(Edge.Callee);
}

/// Says whether that is all, so that its body need not be read.
bool EffectCache::describeLibrary(const FunctionDecl &Function,
                                  Effects &Own) const {
  if (OnDevice) {
    if (Function.hasBody() && !isStandardLibrary(Function))
      return false;
    Own.Synchronises = isSynchronisingIntrinsic(Function);
    Own.DependsOnThread = isWarpIntrinsic(Function);
    return true;
  }
  Own.UsesCuda = isAboutTheGpu(Function);
  Own.CallsUnseen = !Own.UsesCuda && (!isStandardLibrary(Function) ||
                                      callsErasedFunction(Function));
  Own.Blocks = waitsForHostThread(Function);
  return true;
}

const EffectCache::Direct &EffectCache::directOf(const FunctionDecl &Function) {
  const auto [Known, IsNew] = Directs.try_emplace(&Function);
  Direct &Found = Known->second;
  if (!IsNew || Function.isTrivial() ||
      (isInLibrary(Function) && describeLibrary(Function, Found.Own)))
    return Found;
  const FunctionDecl *Definition = nullptr;
  if (executionOf(Function) == Execution::Kernel)
    Found.Own.UsesCuda = true;
  else if (!Function.getBody(Definition))
    Found.Own.CallsUnseen = !Function.isDefaulted();
  else if (Side.Broken.contains(Definition))
    Found.Own.CallsUnseen = true;
  else
    scan(*Definition, Found);
  return Found;
}

Effects EffectCache::closureOf(const Direct &Start) {
  Effects All = Start.Own;
  llvm::SetVector<const FunctionDecl *> Reached(llvm::from_range,
                                                Start.Callees);
  for (size_t I = 0; I < Reached.size(); ++I) {
    const Direct &Next = directOf(*Reached[I]);
    All.add(Next.Own);
    Reached.insert_range(Next.Callees);
  }
  return All;
}

const Effects &EffectCache::of(const FunctionDecl &Function) {
  const auto [Known, IsNew] = Closures.try_emplace(&Function);
  if (IsNew)
    Known->second = closureOf(directOf(Function));
  return Known->second;
}

Effects EffectCache::of(const Stmt &Code, const FunctionDecl &Within) {
  directOf(Within);
  Direct Found;
  llvm::SmallPtrSet<const Stmt *, 32> Inside;
  forEachStmt(&Code, Within.getASTContext(), Walk::Run, [&](const Stmt &S) {
    scan(S, Found);
    Inside.insert(&S);
  });
  for (const CallEdge &Edge : Graph.callsFrom(Within))
    if (Inside.contains(Edge.Site))
      Found.Callees.insert(Edge.Callee);
  return closureOf(Found);
}

Effects EffectCache::ofStartUp() {
  Direct Start;
  for (const FunctionDecl *Function : Side.Functions)
    if (Function->hasAttr<ConstructorAttr>())
      Start.Callees.insert(Function);
  auto AddCallee = [&](const Stmt &S) {
    if (const auto *Made = dyn_cast<CXXConstructExpr>(&S))
      Start.Callees.insert(Made->getConstructor());
    else if (const auto *Invocation = dyn_cast<CallExpr>(&S);
             Invocation && Invocation->getDirectCallee())
      Start.Callees.insert(Invocation->getDirectCallee());
  };
  for (const VarDecl *Var : Side.Globals)
    if (!Var->isStaticLocal() && !Var->isInvalidDecl() && Var->getInit() &&
        !Var->getInit()->isValueDependent())
      forEachStmt(Var->getInit(), *Side.Context, Walk::Run, AddCallee);
  return closureOf(Start);
}

} // namespace cudatidy
