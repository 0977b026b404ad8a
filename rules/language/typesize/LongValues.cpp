#include "frontend/IntegerWidth.h"
#include "language/support/Launches.h"
#include "language/typesize/Parts.h"
#include "language/typesize/Stores.h"
#include "syntax/Syntax.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr unsigned WindowsLongBits = 32;

/// Whether the constant \p E is worked out from the type's own width, with
/// `sizeof`, `~` or a library's limits, and so shrinks with it.
bool followsWidth(const Expr &E, const ASTContext &Context,
                  unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  bool Follows = false;
  forEachStmt(&E, Context, Walk::Written, [&](const Stmt &S) {
    const auto *Unary = dyn_cast<UnaryOperator>(&S);
    Follows |= isa<UnaryExprOrTypeTraitExpr, CallExpr>(S) ||
               (Unary && Unary->getOpcode() == UO_Not);
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (Var && !Follows)
      Follows = !Place::of(*Var).isUserCode() ||
                (Var->getInit() && Depth < MaxDepth &&
                 followsWidth(*Var->getInit(), Context, Depth + 1));
  });
  return Follows;
}

/// The largest value of a shift's count, where the count itself states one.
std::optional<int64_t> largestCount(const Expr &Count,
                                    const ASTContext &Context) {
  const Expr *Limit = &Count;
  int64_t Below = 0;
  std::optional<llvm::APSInt> Value = constantOf(Count, Context);
  const auto *Binary = dyn_cast<BinaryOperator>(Count.IgnoreParenImpCasts());
  if (!Value && Binary &&
      (Binary->getOpcode() == BO_Rem || Binary->getOpcode() == BO_And)) {
    Limit = Binary->getRHS();
    Below = Binary->getOpcode() == BO_Rem;
    Value = constantOf(*Limit, Context);
  }
  if (!Value || Value->isNegative() || *Value > 64 ||
      followsWidth(*Limit, Context))
    return std::nullopt;
  return Value->getExtValue() - Below;
}

class ValueChecker {
public:
  ValueChecker(const View &V, Reporter &Report)
      : V(V), Context(*V.Context), Report(Report) {}

  void run(ArrayRef<const FunctionDecl *> OnDevice) {
    for (const FunctionDecl *Function : OnDevice)
      forEachStmt(*Function, Walk::Written,
                  [&](const Stmt &S) { check(S, Function); });
    for (const FunctionDecl *Function : V.Functions)
      if (!runsOnlyOnDevice(*Function))
        forEachStmt(*Function, Walk::Written,
                    [&](const Stmt &S) { readHostCode(S, *Function); });
    for (const VarDecl *Var : V.Globals)
      if (isDeviceVariable(*Var))
        Sources.insert(Var);
    // Checking a value finds the variables that it is made from in turn.
    size_t Done = 0;
    while (Done < Sources.size())
      checkSource(*Sources[Done++]);
  }

private:
  void readHostCode(const Stmt &S, const FunctionDecl &Function) {
    forEachStore(S, &Function, [&](const Store &To) {
      if (To.Declared && To.Type->isIntegerType())
        HostStores[To.Declared].push_back(To);
    });
    if (const auto *Call = dyn_cast<CallExpr>(&S); Call && isLaunch(*Call)) {
      forEachStore(S, &Function, [&](const Store &To) { checkStore(To); });
      for (const Expr *Argument : Call->arguments())
        checkAll(*Argument);
    }
  }

  void checkSource(const ValueDecl &Source) {
    const auto *Var = dyn_cast<VarDecl>(&Source);
    if (Var && Var->getInit() && !Var->isInvalidDecl()) {
      checkStore({Var->getInit(), nullptr, Var, Var->getType()});
      checkAll(*Var->getInit());
    }
    for (const Store &To : HostStores.lookup(&Source)) {
      checkStore(To);
      checkAll(*To.Value);
    }
  }

  void checkAll(const Expr &E) {
    forEachStmt(&E, Context, Walk::Written, [&](const Stmt &S) {
      check(S, nullptr);
      if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
        addSource(*Name->getDecl());
    });
  }

  void addSource(const ValueDecl &D) {
    if (Place::of(D).isUserCode())
      Sources.insert(&D);
  }

  void check(const Stmt &S, const FunctionDecl *Function) {
    if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
      checkShift(*Binary);
    forEachStore(S, Function, [&](const Store &To) { checkStore(To); });
    const ValueDecl *Named =
        isa<DeclRefExpr, MemberExpr>(S) ? namedBy(cast<Expr>(S)) : nullptr;
    const auto *Var = dyn_cast_or_null<VarDecl>(Named);
    if (isa_and_nonnull<FieldDecl>(Named) || (Var && Var->isFileVarDecl()))
      addSource(*Named);
  }

  void checkShift(const BinaryOperator &Shift) {
    if ((!Shift.isShiftOp() && !Shift.isShiftAssignOp()) ||
        Shift.isInstantiationDependent() ||
        bytesOf(Shift.getType(), Context) != sizeof(int64_t))
      return;
    const Expr &Operand = *Shift.getLHS();
    const std::optional<int64_t> Count = largestCount(*Shift.getRHS(), Context);
    if (!Count || *Count < WindowsLongBits ||
        widthOfValue(Operand, Context) != IntegerWidth::PlainLong)
      return;
    const StringRef By = constantOf(*Shift.getRHS(), Context) ? "" : "up to ";
    reportPlainLong(V.place(Shift.getSourceRange()),
                    quoted(Operand, Context) +
                        " is a 'long' and is shifted by " + By + Twine(*Count),
                    namedBy(Operand), Report);
  }

  /// A constant that needs 64 bits and that \p E is, or is added or multiplied
  /// up from. A mask or a divisor only brings a value down.
  std::optional<llvm::APSInt> wideConstantIn(const Expr &E, bool Signed) const {
    const Expr &Bare = *E.IgnoreParenImpCasts();
    if (std::optional<llvm::APSInt> Value = constantOf(Bare, Context)) {
      const bool Fits = Value->isSignedIntN(WindowsLongBits) ||
                        (!Signed && Value->isIntN(WindowsLongBits));
      // A `long` that already overflowed is reported where it did.
      const auto *Shift = dyn_cast<BinaryOperator>(&Bare);
      const IntegerWidth Width = widthOfValue(Bare, Context);
      const bool Earlier = Width == IntegerWidth::PlainLong &&
                           (namedBy(Bare) || (Shift && Shift->isShiftOp()));
      if (Fits || Earlier || Width == IntegerWidth::Other ||
          followsWidth(Bare, Context))
        return std::nullopt;
      return Value;
    }
    const auto *Binary = dyn_cast<BinaryOperator>(&Bare);
    if (!Binary || !llvm::is_contained({BO_Add, BO_Mul, BO_Xor, BO_Or},
                                       Binary->getOpcode()))
      return std::nullopt;
    const auto Right = wideConstantIn(*Binary->getRHS(), Signed);
    return Right ? Right : wideConstantIn(*Binary->getLHS(), Signed);
  }

  void checkStore(const Store &To) {
    if (!To.Type->isIntegerType() ||
        widthOf(To.Type.getCanonicalType()) != IntegerWidth::PlainLong)
      return;
    const std::optional<llvm::APSInt> Value =
        wideConstantIn(*To.Value, To.Type->isSignedIntegerType());
    if (!Value || (To.Call && !systemCallee(*To.Call).empty()) ||
        widthOf(To.Type) != IntegerWidth::PlainLong)
      return;
    reportPlainLong(V.place(To.Value->getSourceRange()),
                    (To.Declared ? quoted(*To.Declared) + " is a 'long' and"
                                 : std::string("a 'long'")) +
                        " is given the constant " + llvm::toString(*Value, 10),
                    To.Declared, Report);
  }

  const View &V;
  const ASTContext &Context;
  Reporter &Report;
  /// What the device's values are made from, outside device code.
  llvm::SetVector<const ValueDecl *> Sources;
  llvm::DenseMap<const ValueDecl *, SmallVector<Store, 1>> HostStores;
};

} // namespace

void checkLongValues(const View &V, ArrayRef<const FunctionDecl *> OnDevice,
                     Reporter &Report) {
  ValueChecker(V, Report).run(OnDevice);
}

} // namespace cudatidy
