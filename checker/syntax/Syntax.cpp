#include "syntax/Syntax.h"

#include "frontend/Place.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudatidy {
namespace {

using StmtList = SmallVectorImpl<const Stmt *>;

/// Adds the children of \p S that run, if those are not simply all of them.
bool addRunChildren(const Stmt &S, const ASTContext &Context, StmtList &Out) {
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr>(S))
    return true;
  if (const auto *Decls = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *D : Decls->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D); Var && !Var->isConstexpr())
        Out.push_back(Var->getInit());
    return true;
  }
  const auto *If = dyn_cast<IfStmt>(&S);
  if (!If || !If->getCond())
    return false;
  const std::optional<llvm::APSInt> Value = constantOf(*If->getCond(), Context);
  if (!Value)
    return false;
  Out.append({If->getInit(), If->getConditionVariableDeclStmt(),
              If->isConstexpr() ? nullptr : If->getCond(),
              Value->isZero() ? If->getElse() : If->getThen()});
  return true;
}

void addChildren(const Stmt &S, StmtList &Out) {
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&S))
    llvm::append_range(Out, Lambda->capture_inits());
  else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&S))
    Out.push_back(Argument->getExpr());
  else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(&S))
    Out.push_back(Member->getExpr());
  else
    llvm::append_range(Out, S.children());
  if (const auto *List = dyn_cast<InitListExpr>(&S))
    Out.push_back(List->getArrayFiller());
}

PrintingPolicy messagePolicy(const ASTContext &Context) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  Policy.SuppressUnwrittenScope = true;
  return Policy;
}

} // namespace

void forEachStmt(const Stmt *Root, const ASTContext &Context, Walk Kind,
                 StmtVisitor Visit) {
  // Generated code nests deeper than the call stack would allow.
  SmallVector<const Stmt *, 64> Pending = {Root};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    Visit(*S);
    const size_t Before = Pending.size();
    if (Kind == Walk::Written || !addRunChildren(*S, Context, Pending))
      addChildren(*S, Pending);
    std::reverse(Pending.begin() + Before, Pending.end());
  }
}

void forEachStmt(const FunctionDecl &Function, Walk Kind, StmtVisitor Visit) {
  const ASTContext &Context = Function.getASTContext();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      forEachStmt(Initializer->getInit(), Context, Kind, Visit);
  forEachStmt(Function.getBody(), Context, Kind, Visit);
}

void forEachLocal(const FunctionDecl &Function,
                  llvm::function_ref<void(const VarDecl &)> Visit) {
  forEachStmt(Function, Walk::Written, [&](const Stmt &S) {
    if (const auto *Decls = dyn_cast<DeclStmt>(&S))
      for (const Decl *D : Decls->decls())
        if (const auto *Var = dyn_cast<VarDecl>(D))
          Visit(*Var);
  });
}

const ValueDecl *namedBy(const Expr &E) {
  const Expr *Bare = E.IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Bare))
    return Name->getDecl();
  if (const auto *Member = dyn_cast<MemberExpr>(Bare))
    return Member->getMemberDecl();
  return nullptr;
}

std::optional<llvm::APSInt> constantOf(const Expr &E,
                                       const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E.isInstantiationDependent() || E.containsErrors() ||
      !E.EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt();
}

std::optional<int64_t> bytesOf(QualType Type, const ASTContext &Context) {
  if (Type->isReferenceType())
    Type = Context.VoidPtrTy;
  if (Type->isDependentType() || Type->isUndeducedType() ||
      Type->isIncompleteType() || !Type->isConstantSizeType())
    return std::nullopt;
  const RecordDecl *Record =
      Context.getBaseElementType(Type)->getAsRecordDecl();
  if (Record && Record->isInvalidDecl())
    return std::nullopt;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

StringRef systemCallee(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || Place::of(*Callee).isUserCode())
    return {};
  return Callee->getName();
}

std::string quoted(const NamedDecl &Decl) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Decl);
      Method && isLambdaCallOperator(Method))
    return "a lambda";
  if (Decl.getDeclName().isEmpty())
    return "(unnamed)";
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Decl.getNameForDiagnostic(Out, messagePolicy(Decl.getASTContext()),
                            /*Qualified=*/isa<FunctionDecl>(Decl));
  return "'" + Text + "'";
}

std::string quoted(QualType Type, const ASTContext &Context) {
  return "'" + Type.getAsString(messagePolicy(Context)) + "'";
}

std::string quoted(const Expr &E, const ASTContext &Context) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  E.printPretty(Out, nullptr, messagePolicy(Context), 0, " ", &Context);
  return "'" + Text + "'";
}

std::string grouped(int64_t Number) { return llvm::formatv("{0:N}", Number); }

} // namespace cudatidy
