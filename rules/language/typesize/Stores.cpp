#include "language/typesize/Stores.h"

#include "syntax/Syntax.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cudatidy {
namespace {

using StoreVisitor = llvm::function_ref<void(const Store &)>;

void visitArguments(const CallExpr &Call, StoreVisitor Visit) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  // An operator's operands do not line up with its parameters.
  if (!Callee || isa<CXXOperatorCallExpr>(Call))
    return;
  for (const auto [Parameter, Argument] :
       llvm::zip(Callee->parameters(), Call.arguments()))
    Visit({Argument, nullptr, Parameter, Parameter->getType(), &Call});
}

void visitElements(const InitListExpr &List, StoreVisitor Visit) {
  if (List.getType().isNull())
    return;
  if (const ArrayType *Array = List.getType()->getAsArrayTypeUnsafe()) {
    for (const Expr *Element : List.inits())
      if (Element)
        Visit({Element, nullptr, nullptr, Array->getElementType()});
    return;
  }
  const CXXRecordDecl *Record = List.getType()->getAsCXXRecordDecl();
  if (!Record || Record->isUnion() ||
      (List.isSemanticForm() && List.isTransparent()))
    return;
  unsigned Next = Record->getNumBases();
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField() && Next < List.getNumInits())
      if (const Expr *Element = List.getInit(Next++))
        Visit({Element, nullptr, Field, Field->getType()});
}

} // namespace

void forEachStore(const Stmt &S, const FunctionDecl *Function,
                  StoreVisitor Visit) {
  if (const auto *E = dyn_cast<Expr>(&S); E && E->isInstantiationDependent())
    return;
  if (const auto *Assign = dyn_cast<BinaryOperator>(&S)) {
    const Expr *Target = Assign->getLHS();
    if (Assign->isAssignmentOp() && !Assign->isShiftAssignOp())
      Visit({Assign->getRHS(), Target, namedBy(*Target), Target->getType()});
  } else if (const auto *Decls = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *D : Decls->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D); Var && Var->getInit())
        Visit({Var->getInit(), nullptr, Var, Var->getType()});
  } else if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
    if (Function && Return->getRetValue())
      Visit({Return->getRetValue(), nullptr, Function,
             Function->getReturnType()});
  } else if (const auto *Call = dyn_cast<CallExpr>(&S)) {
    visitArguments(*Call, Visit);
  } else if (const auto *List = dyn_cast<InitListExpr>(&S)) {
    visitElements(*List, Visit);
  }
}

} // namespace cudatidy
