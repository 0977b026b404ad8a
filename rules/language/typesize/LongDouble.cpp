#include "language/typesize/Parts.h"
#include "syntax/Syntax.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace cudatidy {
namespace {

bool isLongDouble(QualType Type) {
  while (Type->isArrayType() || Type->isPointerOrReferenceType())
    Type = Type->isArrayType() ? Type->getAsArrayTypeUnsafe()->getElementType()
                               : Type->getPointeeType();
  return Type->isSpecificBuiltinType(BuiltinType::LongDouble);
}

/// nvcc keeps the host's size, so a member that the device never names is only
/// carried along.
bool isUsedOnDevice(const DeviceCode &Code, const SharedData &Data) {
  const auto *Field = dyn_cast<FieldDecl>(Data.Holder);
  if (!Field || Field->getParent()->isLambda())
    return true;
  bool Used = false;
  for (const FunctionDecl *Function : Code.functions())
    forEachStmt(*Function, Walk::Run, [&](const Stmt &S) {
      Used |= isa<MemberExpr>(S) && namedBy(cast<Expr>(S)) == Field;
    });
  return Used;
}

void reportShared(const View &V, const SharedData &Data, Level Severity,
                  Reporter &Report) {
  const Place At = Place::of(*Data.Holder);
  const bool IsCapture =
      Data.Holder->getDeclName().isEmpty() && isa<FieldDecl>(Data.Holder);
  FindingBuilder Finding = Report.report(
      Severity, At,
      (IsCapture ? "this capture" : quoted(*Data.Holder)) +
          " shares 'long double' data with the device, which reads the host's "
          "16 bytes as an 8-byte 'double'");
  noteCrossing(Finding, V, Data);
  Finding.note(At, "use 'double' on both sides");
}

/// Reports the first `long double` that \p Function declares or casts to.
void checkDeviceUse(const View &V, const DeviceCode &Code,
                    const FunctionDecl &Function, Reporter &Report) {
  Place At;
  const auto Consider = [&](QualType Type, SourceLocation Where) {
    if (!At.isValid() && isLongDouble(Type))
      At = V.place(Where);
  };
  for (const ParmVarDecl *Parameter : Function.parameters())
    Consider(Parameter->getType(), Parameter->getLocation());
  forEachLocal(Function, [&](const VarDecl &Var) {
    if (!Var.isConstexpr() && !Var.getType()->getContainedAutoType())
      Consider(Var.getType(), Var.getLocation());
  });
  forEachStmt(Function, Walk::Run, [&](const Stmt &S) {
    const auto *Cast = dyn_cast<ExplicitCastExpr>(&S);
    if (Cast && isLongDouble(Cast->getType()) && !Cast->isValueDependent() &&
        !Cast->isEvaluatable(*V.Context))
      Consider(Cast->getType(), Cast->getBeginLoc());
  });
  if (!At.isValid())
    return;
  FindingBuilder Finding = Report.report(
      Level::Warning, At,
      "'long double' in " + describe(Function) +
          " is only a 'double', with 53 bits of precision and not the host's");
  Code.noteChain(Finding, Function);
  Finding.note(At, "write 'double'; for more precision, use a compensated sum "
                   "or a pair of doubles");
}

} // namespace

void checkLongDouble(const View &V, const DeviceCode &Code,
                     ArrayRef<SharedData> Data, Reporter &Report) {
  bool Reported = false;
  llvm::SmallPtrSet<const VarDecl *, 4> Roots;
  llvm::SmallPtrSet<const DeclContext *, 4> Kernels;
  for (const SharedData &Item : Data) {
    if (!isLongDouble(Item.Type) || Roots.contains(Item.Root))
      continue;
    const DeclContext *Scope = Item.Root->getDeclContext();
    const bool Used = isUsedOnDevice(Code, Item);
    // A kernel's parameters are changed together.
    if (Used && isa<FunctionDecl>(Scope) && !Kernels.insert(Scope).second)
      continue;
    reportShared(V, Item, Used ? Level::Error : Level::Possible, Report);
    Reported |= Used;
    if (Used)
      Roots.insert(Item.Root);
  }
  // Code that works on the shared data is part of the same fault.
  if (!Reported)
    for (const FunctionDecl *Function : Code.ownFunctions())
      if (!Function->isImplicit() && isMarkedForDevice(*Function))
        checkDeviceUse(V, Code, *Function, Report);
}

} // namespace cudatidy
