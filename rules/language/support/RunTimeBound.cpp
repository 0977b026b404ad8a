#include "language/support/RunTimeBound.h"

#include "syntax/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Of `const` variables that are set from each other.
constexpr unsigned MaxDepth = 8;

/// Clang's headers make `warpSize` a constant; for nvcc it is a register.
bool isWarpSize(const VarDecl &Var) {
  return Var.isFileVarDecl() && Var.getIdentifier() &&
         Var.getName() == "warpSize" && !Place::of(Var).isUserCode();
}

/// The first variable that keeps \p E from being constant, looking through
/// `const` variables only for `warpSize`.
const VarDecl *runTimeVariableIn(const Expr &E, const ASTContext &Context,
                                 unsigned Depth = 0) {
  const VarDecl *Found = nullptr;
  forEachStmt(E.IgnoreImplicit(), Context, Walk::Run, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Var || Found || Var->getType()->isDependentType() ||
        (Var->getInit() && Var->getInit()->isValueDependent()))
      return;
    if (isWarpSize(*Var) || !Var->isUsableInConstantExpressions(Context))
      Found = Var;
    else if (Var->getInit() && Depth < MaxDepth)
      Found = runTimeVariableIn(*Var->getInit(), Context, Depth + 1);
  });
  return Found;
}

/// Whether \p E uses a variable whose value did not parse.
bool restsOnAnError(const Expr &E, const ASTContext &Context,
                    unsigned Depth = 0) {
  bool Found = E.containsErrors();
  forEachStmt(&E, Context, Walk::Run, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Var || isa<ParmVarDecl>(Var) || !Var->getType().isConstQualified())
      return;
    Found = Found || Var->isInvalidDecl() ||
            (Var->getInit()
                 ? Depth < MaxDepth &&
                       restsOnAnError(*Var->getInit(), Context, Depth + 1)
                 : !Var->hasExternalStorage());
  });
  return Found;
}

const Expr *variableBoundIn(QualType Type, const ASTContext &Context) {
  while (!Type.isNull() && Type->isVariablyModifiedType()) {
    if (const auto *Array = Context.getAsVariableArrayType(Type))
      return Array->getSizeExpr();
    const ArrayType *Array = Context.getAsArrayType(Type);
    Type = Array ? Array->getElementType() : Type->getPointeeType();
  }
  return nullptr;
}

const Expr *warpSizeBoundIn(const DeclaratorDecl &D) {
  if (!D.getTypeSourceInfo() || D.getType()->isDependentType())
    return nullptr;
  for (TypeLoc Part = D.getTypeSourceInfo()->getTypeLoc(); Part;
       Part = Part.getNextTypeLoc()) {
    const auto Array = Part.getAs<ArrayTypeLoc>();
    const Expr *Bound = Array ? Array.getSizeExpr() : nullptr;
    const VarDecl *Cause =
        Bound ? runTimeVariableIn(*Bound, D.getASTContext()) : nullptr;
    if (Cause && isWarpSize(*Cause))
      return Bound;
  }
  return nullptr;
}

/// An instance loses its body over a static array of run-time size, so only the
/// template and the error are left to tell of it.
const Expr *rejectedBoundIn(const View &V, const VarDecl &Var) {
  const auto *Array = V.Context->getAsDependentSizedArrayType(Var.getType());
  const bool Rejected =
      Array && llvm::any_of(V.Errors, [&](const ParseError &Error) {
        return Error.DiagnosticId == diag::err_vla_decl_has_static_storage &&
               Error.At.Range.getBegin() == Var.getLocation();
      });
  return Rejected ? Array->getSizeExpr() : nullptr;
}

std::optional<RunTimeBound> boundOf(const DeclaratorDecl &D) {
  if (const Expr *Bound = variableBoundIn(D.getType(), D.getASTContext());
      Bound && !restsOnAnError(*Bound, D.getASTContext()))
    return RunTimeBound{&D, Bound};
  if (const Expr *Bound = warpSizeBoundIn(D))
    return RunTimeBound{&D, Bound};
  return std::nullopt;
}

void explainUses(const View &V, const std::string &Key, Reporter &Report) {
  const auto Names = [&](const Stmt *Child) {
    const auto *E = dyn_cast_or_null<Expr>(Child);
    const ValueDecl *Named = E ? namedBy(*E) : nullptr;
    return isa_and_nonnull<VarDecl>(Named) && Place::of(*Named).key() == Key;
  };
  for (const FunctionDecl *Function : V.Functions)
    forEachStmt(*Function, Walk::Written, [&](const Stmt &S) {
      const auto *E = dyn_cast<Expr>(&S);
      if (E && E->containsErrors() && llvm::any_of(E->children(), Names))
        Report.explainErrorsIn(V.place(E->getSourceRange()));
    });
}

} // namespace

std::optional<RunTimeBound> runTimeBoundOf(const View &V, const VarDecl &Var) {
  if (const Expr *Bound = rejectedBoundIn(V, Var))
    return RunTimeBound{&Var, Bound};
  if (std::optional<RunTimeBound> Found = boundOf(Var))
    return Found;
  const RecordDecl *Record =
      Var.getType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (Record && Record->isInvalidDecl())
    for (const FieldDecl *Field : Record->fields())
      if (std::optional<RunTimeBound> Found = boundOf(*Field))
        return Found;
  return std::nullopt;
}

void noteWhyNotConstant(FindingBuilder &Finding, const View &V,
                        const RunTimeBound &Found) {
  const VarDecl *Cause = runTimeVariableIn(*Found.Bound, *V.Context);
  if (!Cause)
    return;
  if (!Place::of(*Cause).isUserCode()) {
    Finding.note(V.place(Found.Bound->getSourceRange()),
                 quoted(*Cause) + " has a value only when the kernel runs");
    return;
  }
  StringRef Reason = " is not constexpr";
  if (isa<ParmVarDecl>(Cause))
    Reason = " is a parameter";
  else if (Cause->getType().isConstQualified())
    Reason = " is const, but gets its value at run time";
  Finding.note(Place::of(*Cause), quoted(*Cause) + Reason);
}

void explainDeclaration(const Unit &U, const NamedDecl &D, Reporter &Report) {
  const Place Name = Place::of(D);
  Report.explainErrorsIn({Name.Sources, D.getSourceRange()});
  for (const View &V : U.Devices)
    if (!V.Errors.empty())
      explainUses(V, Name.key(), Report);
  if (U.SeparateHost && !U.SeparateHost->Errors.empty())
    explainUses(*U.SeparateHost, Name.key(), Report);
}

} // namespace cudatidy
