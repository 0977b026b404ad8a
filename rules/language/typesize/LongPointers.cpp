#include "frontend/IntegerWidth.h"
#include "language/typesize/Parts.h"
#include "language/typesize/Stores.h"
#include "syntax/Syntax.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cudatidy {
namespace {

bool disagree(IntegerWidth One, IntegerWidth Other) {
  return One != Other && One != IntegerWidth::Other &&
         Other != IntegerWidth::Other;
}

/// How many pointers lead from \p Type to an integer; 0 if they do not.
unsigned depthToInteger(QualType Type) {
  unsigned Depth = 0;
  for (; Type->isPointerType() || Type->isArrayType(); ++Depth)
    Type = QualType(Type->getPointeeOrArrayElementType(), 0);
  return Type->isIntegerType() ? Depth : 0;
}

/// On Windows, another overload may take the other type.
bool isOverloaded(const FunctionDecl &Function) {
  const auto Found = Function.getDeclContext()->getRedeclContext()->lookup(
      Function.getDeclName());
  return !Found.empty() && !Found.isSingleResult();
}

/// Whether \p D is written out for `int64_t`, rather than being instantiated.
bool isSpecialisedForFixed(const Decl &D) {
  const ASTTemplateArgumentListInfo *Written = nullptr;
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&D)) {
    if (Class->isExplicitSpecialization())
      Written = Class->getTemplateArgsAsWritten();
  } else if (const auto *Var = dyn_cast<VarTemplateSpecializationDecl>(&D)) {
    if (Var->isExplicitSpecialization())
      Written = Var->getTemplateArgsAsWritten();
  } else if (const auto *Function = dyn_cast<FunctionDecl>(&D);
             Function && Function->getTemplateSpecializationKind() ==
                             TSK_ExplicitSpecialization) {
    Written = Function->getTemplateSpecializationArgsAsWritten();
    if (!Written)
      return widthOfElements(Function->getReturnType()) ==
             IntegerWidth::Fixed64;
  }
  return Written && llvm::any_of(Written->arguments(), [](const auto &Loc) {
           const TemplateArgument &Argument = Loc.getArgument();
           return Argument.getKind() == TemplateArgument::Type &&
                  widthOf(Argument.getAsType()) == IntegerWidth::Fixed64 &&
                  widthOf(Argument.getAsType().getCanonicalType()) ==
                      IntegerWidth::PlainLong;
         });
}

/// Whether \p Function hands out an object's storage as its template argument,
/// with the definition in a library. Those are built for the fixed widths.
bool isOpaqueAccessor(const FunctionDecl &Function) {
  const FunctionDecl *Pattern =
      Function.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  const QualType Result = Function.getReturnType();
  return isa<CXXMethodDecl>(Function) && Function.getPrimaryTemplate() &&
         Pattern && !Pattern->isDefined() && !Function.isDefined() &&
         Result->isPointerType() &&
         Result->getPointeeType()->getAs<SubstTemplateTypeParmType>();
}

/// Whether the instance \p Function, for a `long`, rests on something that
/// exists for `int64_t`: itself, a trait that it reads, or what it calls.
bool needsFixedWidth(const FunctionDecl &Function, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  if (isSpecialisedForFixed(Function) || isOpaqueAccessor(Function))
    return true;
  if (Depth == MaxDepth || !Function.isTemplateInstantiation())
    return false;
  bool Needs = false;
  forEachStmt(Function, Walk::Written, [&](const Stmt &S) {
    const ValueDecl *Named =
        isa<DeclRefExpr, MemberExpr>(S) ? namedBy(cast<Expr>(S)) : nullptr;
    if (!Named || Needs)
      return;
    const auto *Callee = dyn_cast<FunctionDecl>(Named);
    Needs = isSpecialisedForFixed(*cast<Decl>(Named->getDeclContext())) ||
            (Callee ? needsFixedWidth(*Callee, Depth + 1)
                    : isSpecialisedForFixed(*Named));
  });
  return Needs;
}

class PointerChecker {
public:
  PointerChecker(const View &V, Reporter &Report)
      : V(V), Context(*V.Context), Report(Report) {}

  void check(const FunctionDecl &Function) {
    forEachStmt(Function, Walk::Written, [&](const Stmt &S) {
      if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&S))
        checkCast(*Cast);
      else if (const auto *Call = dyn_cast<CallExpr>(&S))
        checkTemplateCall(*Call);
      forEachStore(S, &Function, [&](const Store &To) { checkStore(To); });
    });
  }

private:
  void reportMixed(const Expr &At, const Expr &Pointer, IntegerWidth From,
                   const Twine &Use, const NamedDecl *Target) {
    const bool FromLong = From == IntegerWidth::PlainLong;
    const Expr *Named = Pointer.IgnoreParenImpCasts();
    if (const auto *Address = dyn_cast<UnaryOperator>(Named))
      Named = Address->getSubExpr();
    reportPlainLong(V.place(At.getSourceRange()),
                    quoted(Pointer, Context) + " points to " +
                        (FromLong ? "'long'" : "64-bit data") + " and is " +
                        Use + " a pointer to " +
                        (FromLong ? "64-bit data" : "'long'"),
                    FromLong ? namedBy(*Named) : Target, Report);
  }

  void checkCast(const ExplicitCastExpr &Cast) {
    const QualType To = Cast.getTypeAsWritten();
    const unsigned Depth = depthToInteger(To);
    if (Depth == 0)
      return;
    // A stop at `void *` changes nothing.
    const Expr *From = Cast.getSubExpr()->IgnoreParenImpCasts();
    while (From->getType()->isVoidPointerType() && isa<CastExpr>(From))
      From = cast<CastExpr>(From)->getSubExpr()->IgnoreParenImpCasts();
    const auto *Address = dyn_cast<UnaryOperator>(From);
    const bool IsBitsOfDouble =
        Address && Address->getOpcode() == UO_AddrOf &&
        namedBy(*Address->getSubExpr()) &&
        Address->getSubExpr()->getType()->isSpecificBuiltinType(
            BuiltinType::Double);
    if (!IsBitsOfDouble && depthToInteger(From->getType()) != Depth)
      return;
    const IntegerWidth Width = IsBitsOfDouble ? IntegerWidth::Fixed64
                                              : widthOfElements(*From, Context);
    if (disagree(Width, widthOfElements(To)))
      reportMixed(Cast, *From, Width, "cast to", nullptr);
  }

  void checkStore(const Store &To) {
    if (!To.Type->isPointerType() || depthToInteger(To.Type) == 0 ||
        !To.Value->getType()->isPointerType() ||
        To.Value->IgnoreParenImpCasts()->getType()->isIntegerType())
      return;
    const IntegerWidth From = widthOfElements(*To.Value, Context);
    if (From == IntegerWidth::Other)
      return;
    if (To.Call) {
      const FunctionDecl &Callee = *To.Call->getDirectCallee();
      if (disagree(From, widthOfElements(To.Type, *To.Call, Context)) &&
          !isOverloaded(Callee))
        reportMixed(*To.Value, *To.Value, From,
                    "passed to " + quoted(Callee) + " as", To.Declared);
    } else if (disagree(From, To.Target ? widthOfElements(*To.Target, Context)
                                        : widthOfElements(To.Type))) {
      reportMixed(*To.Value, *To.Value, From, "kept as", To.Declared);
    }
  }

  void checkTemplateCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    const bool NamesLong = llvm::any_of(
        writtenTemplateArguments(Call), [](const TemplateArgumentLoc &Loc) {
          return Loc.getArgument().getKind() == TemplateArgument::Type &&
                 widthOf(Loc.getArgument().getAsType()) ==
                     IntegerWidth::PlainLong;
        });
    if (Callee && NamesLong && needsFixedWidth(*Callee))
      reportPlainLong(V.place(Call.getSourceRange()),
                      quoted(*Callee) + " relies on 'long' being 'int64_t'",
                      nullptr, Report);
  }

  const View &V;
  const ASTContext &Context;
  Reporter &Report;
};

} // namespace

void checkLongPointers(const View &V, Reporter &Report) {
  PointerChecker Checker(V, Report);
  for (const FunctionDecl *Function : V.Functions)
    Checker.check(*Function);
}

} // namespace cudatidy
