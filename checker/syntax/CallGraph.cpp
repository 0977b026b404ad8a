#include "syntax/CallGraph.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cudatidy {
namespace {

const FunctionDecl *destructorOf(QualType Type) {
  if (Type.isNull())
    return nullptr;
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Record && Record->hasDefinition() ? Record->getDestructor() : nullptr;
}

using CalleeVisitor = llvm::function_ref<void(const Decl *, SourceRange)>;

void visitCallees(const Stmt &S, CalleeVisitor Visit) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S)) {
    Visit(Name->getDecl(), Name->getSourceRange());
  } else if (const auto *Member = dyn_cast<MemberExpr>(&S)) {
    // The call of a conversion operator has no name to point at.
    const SourceLocation At = Member->getMemberLoc();
    Visit(Member->getMemberDecl(), At.isValid() ? At : Member->getBeginLoc());
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(&S)) {
    Visit(Construct->getConstructor(), Construct->getLocation());
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(&S)) {
    Visit(Inherited->getConstructor(), Inherited->getLocation());
  } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(&S)) {
    Visit(Temporary->getTemporary()->getDestructor(), S.getBeginLoc());
  } else if (const auto *New = dyn_cast<CXXNewExpr>(&S)) {
    Visit(New->getOperatorNew(), S.getBeginLoc());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&S)) {
    Visit(destructorOf(Delete->getDestroyedType()), S.getBeginLoc());
    Visit(Delete->getOperatorDelete(), S.getBeginLoc());
  } else if (const auto *Decls = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *D : Decls->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D); Var && Var->hasLocalStorage())
        Visit(destructorOf(Var->getType()), Var->getLocation());
  }
}

void visitLambda(const LambdaExpr &Lambda, CalleeVisitor Visit) {
  const FunctionTemplateDecl *Generic = Lambda.getDependentCallOperator();
  if (!Generic)
    return Visit(Lambda.getCallOperator(), Lambda.getIntroducerRange());
  for (const FunctionDecl *Instance : Generic->specializations())
    Visit(Instance, Lambda.getIntroducerRange());
}

/// What a destructor runs after its body.
void visitSubobjects(const CXXRecordDecl &Class, CalleeVisitor Visit) {
  if (Class.isUnion())
    return;
  for (const FieldDecl *Field : Class.fields())
    Visit(destructorOf(Field->getType()), Field->getLocation());
  for (const CXXBaseSpecifier &Base : Class.bases())
    Visit(destructorOf(Base.getType()), Base.getSourceRange());
}

} // namespace

void CallGraph::add(const FunctionDecl &Definition) {
  const size_t First = Edges.size();
  const Stmt *Site = nullptr;
  const auto AddEdge = [&](const Decl *D, SourceRange At) {
    const auto *Callee = dyn_cast_or_null<FunctionDecl>(D);
    if (Callee && !Callee->isTrivial())
      Edges.push_back({&Definition, Callee,
                       At.isValid() ? At : Definition.getLocation(), Site});
  };
  forEachStmt(Definition, Kind, [&](const Stmt &S) {
    Site = &S;
    visitCallees(S, AddEdge);
    if (Kind == Walk::Written && isa<LambdaExpr>(S))
      visitLambda(cast<LambdaExpr>(S), AddEdge);
  });
  Site = nullptr;
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Definition))
    visitSubobjects(*Destructor->getParent(), AddEdge);
  Nodes[&Definition] = {First, Edges.size() - First};
}

ArrayRef<CallEdge> CallGraph::callsFrom(const FunctionDecl &Definition) const {
  const auto [First, Count] = Nodes.lookup(&Definition);
  return calls().slice(First, Count);
}

std::vector<const FunctionDecl *> CallGraph::postOrder() const {
  std::vector<const FunctionDecl *> Order;
  llvm::DenseSet<const FunctionDecl *> Visited;
  const auto Visit = [&](const auto &Self, const FunctionDecl *Function) {
    if (!Nodes.contains(Function) || !Visited.insert(Function).second)
      return;
    for (const CallEdge &Edge : llvm::reverse(callsFrom(*Function)))
      Self(Self, Edge.Callee->getDefinition());
    Order.push_back(Function);
  };
  for (const auto &[Function, Range] : llvm::reverse(Nodes))
    Visit(Visit, Function);
  return Order;
}

} // namespace cudatidy
