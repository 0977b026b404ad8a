#include "Registry.h"
#include "language/support/DeviceCode.h"
#include "language/support/Launches.h"
#include "syntax/Syntax.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

- A call of the CUDA runtime whose status is discarded, or is stored in a local
  variable that is overwritten or never read.
- A `<<<>>>` launch after which neither its function nor a caller looks at the
  status of `cudaGetLastError`, `cudaPeekAtLastError` or a synchronising call.
  If the callers may be in another file, this is shown only with `--possible`.

## Example

```cuda
cudaMalloc(&data, bytes);
scale<<<blocks, 256>>>(data);
```

## The way out

Pass each status to a function or macro that handles failure, and follow each
launch with a checked `cudaGetLastError()`.

## What it leaves alone

- A status that is cast to `void`, returned or passed on.
- A bare `cudaGetLastError();`, which is how an error is cleared.
)";

constexpr std::array<StringRef, 5> LaunchChecks = {
    "cudaGetLastError", "cudaPeekAtLastError", "cudaDeviceSynchronize",
    "cudaStreamSynchronize", "cudaEventSynchronize"};

bool returnsStatus(const CallExpr &Call) {
  const EnumDecl *Enum = Call.getType()->getAsEnumDecl();
  return Enum && Enum->getIdentifier() && Enum->getName() == "cudaError" &&
         !systemCallee(Call).empty();
}

/// One function's statements in source order, and what becomes of each value.
class Body {
public:
  explicit Body(const FunctionDecl &Function) : Parents(Function.getBody()) {
    forEachStmt(Function.getBody(), Function.getASTContext(), Walk::Run,
                [&](const Stmt &S) { Order.push_back(&S); });
  }

  [[nodiscard]] ArrayRef<const Stmt *> statements() const { return Order; }

  /// What may run after \p S: the rest, then its loops from their start.
  [[nodiscard]] std::vector<const Stmt *> after(const Stmt &S) const {
    const Stmt *Loop = &S;
    for (const Stmt *Up = &S; Up; Up = Parents.getParent(Up))
      if (isa<ForStmt, WhileStmt, CXXForRangeStmt>(Up) || repeats(*Up))
        Loop = Up;
    const auto Here = llvm::find(Order, &S);
    std::vector<const Stmt *> Result(std::next(Here), Order.end());
    Result.insert(Result.end(), std::find(Order.begin(), Here, Loop), Here);
    return Result;
  }

  [[nodiscard]] bool isDiscarded(const Expr &E) const {
    const Stmt *Parent = userOf(E);
    if (const auto *Comma = dyn_cast_or_null<BinaryOperator>(Parent))
      return Comma->isCommaOp() &&
             (Comma->getLHS()->IgnoreParenImpCasts() == &E ||
              isDiscarded(*Comma));
    if (isa_and_nonnull<CompoundStmt>(Parent))
      return !isa_and_nonnull<StmtExpr>(Parents.getParent(Parent));
    return Parent && !isa<Expr, DeclStmt, ReturnStmt>(Parent) &&
           conditionOf(*Parent) != &E;
  }

  /// The local variable that \p E is stored in and never read from.
  [[nodiscard]] const VarDecl *unreadStore(const Expr &E) const {
    const Stmt *Store = userOf(E);
    const VarDecl *Var = Store ? storedBy(*Store, E) : nullptr;
    if (!Var || !Var->hasLocalStorage() || Var->getType()->isReferenceType() ||
        escapes(*Var))
      return nullptr;
    for (const Stmt *Later : after(E)) {
      const auto *Name = dyn_cast<DeclRefExpr>(Later);
      if (!Name || Name->getDecl() != Var)
        continue;
      const BinaryOperator *Overwrite = assignmentTo(*Name);
      if (!Overwrite)
        return nullptr;
      if (Overwrite != Store && isUnconditional(*Store, *Overwrite) &&
          !reads(*Overwrite->getRHS(), *Var))
        break;
    }
    return Var;
  }

private:
  /// `do ... while (0)` only wraps a macro.
  static bool repeats(const Stmt &S) {
    const auto *Do = dyn_cast<DoStmt>(&S);
    return Do && !isa<IntegerLiteral, CXXBoolLiteralExpr>(
                     Do->getCond()->IgnoreParenImpCasts());
  }

  static const Expr *conditionOf(const Stmt &S) {
    const Expr *Condition =
        llvm::TypeSwitch<const Stmt *, const Expr *>(&S)
            .Case<IfStmt, WhileStmt, DoStmt, ForStmt, SwitchStmt>(
                [](const auto *Branch) { return Branch->getCond(); })
            .Default([](const Stmt *) { return nullptr; });
    return Condition ? Condition->IgnoreParenImpCasts() : nullptr;
  }

  static bool reads(const Expr &E, const VarDecl &Var) {
    bool Found = false;
    forEachStmt(&E, Var.getASTContext(), Walk::Run, [&](const Stmt &S) {
      Found |= isa<DeclRefExpr>(S) && namedBy(cast<Expr>(S)) == &Var;
    });
    return Found;
  }

  [[nodiscard]] const Stmt *userOf(const Expr &E) const {
    const Stmt *Parent = Parents.getParent(&E);
    while (isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr>(Parent))
      Parent = Parents.getParent(Parent);
    return Parent;
  }

  [[nodiscard]] const VarDecl *storedBy(const Stmt &Store,
                                        const Expr &E) const {
    if (const auto *Assign = dyn_cast<BinaryOperator>(&Store))
      return Assign->getOpcode() == BO_Assign && isDiscarded(*Assign)
                 ? dyn_cast_or_null<VarDecl>(namedBy(*Assign->getLHS()))
                 : nullptr;
    if (const auto *Decls = dyn_cast<DeclStmt>(&Store))
      for (const Decl *D : Decls->decls())
        if (const auto *Var = dyn_cast<VarDecl>(D);
            Var && Var->getInit() &&
            Var->getInit()->IgnoreParenImpCasts() == &E)
          return Var;
    return nullptr;
  }

  [[nodiscard]] const BinaryOperator *
  assignmentTo(const DeclRefExpr &Name) const {
    const auto *Assign = dyn_cast_or_null<BinaryOperator>(userOf(Name));
    return Assign && Assign->getOpcode() == BO_Assign &&
                   Assign->getLHS()->IgnoreParens() == &Name
               ? Assign
               : nullptr;
  }

  /// Whether \p Var may be read under another name, or belongs to an outer
  /// function.
  [[nodiscard]] bool escapes(const VarDecl &Var) const {
    return llvm::any_of(Order, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (!Name || Name->getDecl() != &Var)
        return false;
      const auto *Load =
          dyn_cast_or_null<CastExpr>(Parents.getParentIgnoreParens(Name));
      return Name->refersToEnclosingVariableOrCapture() ||
             !(assignmentTo(*Name) ||
               (Load && Load->getCastKind() == CK_LValueToRValue));
    });
  }

  /// Whether \p Second always follows \p First, in the same block.
  [[nodiscard]] bool isUnconditional(const Stmt &First,
                                     const Expr &Second) const {
    const Stmt *Block = isa<Expr>(First) ? userOf(cast<Expr>(First))
                                         : Parents.getParent(&First);
    if (!isa_and_nonnull<CompoundStmt>(Block) || Block != userOf(Second))
      return false;
    const auto Start = llvm::find(Order, &First);
    return std::none_of(
        Start, std::find(Start, Order.end(), &Second),
        llvm::IsaPred<GotoStmt, BreakStmt, ContinueStmt, SwitchCase>);
  }

  ParentMap Parents;
  std::vector<const Stmt *> Order;
};

class StatusChecker {
public:
  StatusChecker(const View &V, Reporter &Report) : V(V), Report(Report) {
    for (const FunctionDecl *Function : V.Functions)
      if (Function->getBody() && !runsOnlyOnDevice(*Function) &&
          !V.Broken.contains(Function))
        Bodies.try_emplace(Function, std::make_unique<Body>(*Function));
  }

  void run() {
    for (const auto &[Function, Code] : Bodies)
      for (const Stmt *S : Code->statements()) {
        if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S))
          checkLaunch(*Function, *Launch);
        else if (const auto *Call = dyn_cast<CallExpr>(S))
          checkCall(*Code, *Call);
      }
  }

private:
  /// Ordered from the best to the worst.
  enum class Fate : uint8_t { Checked, Unknown, Unchecked };
  using FunctionSet = llvm::SmallPtrSet<const FunctionDecl *, 8>;

  void checkCall(const Body &Code, const CallExpr &Call) {
    if (!returnsStatus(Call) ||
        (systemCallee(Call) == "cudaGetLastError" && Code.isDiscarded(Call)))
      return;
    const VarDecl *Store = Code.unreadStore(Call);
    if (!Store && !Code.isDiscarded(Call))
      return;
    const Place At = V.place(Call.getSourceRange());
    Report
        .report(Level::Warning, At,
                "the status of '" + systemCallee(Call) + "' is " +
                    (Store ? "stored in " + quoted(*Store) + " and never read"
                           : "discarded"))
        .note(At, "compare it with cudaSuccess, or cast it to void if failure "
                  "does not matter");
  }

  void checkLaunch(const FunctionDecl &Function, const CallExpr &Launch) {
    FunctionSet Seen;
    const Fate Result = fateAfter(Function, Launch, Seen);
    if (Result == Fate::Checked)
      return;
    const FunctionDecl *Kernel = Launch.getDirectCallee();
    const Place At = V.place(Launch.getSourceRange());
    Report
        .report(Result == Fate::Unknown ? Level::Possible : Level::Warning, At,
                "nothing checks whether this launch" +
                    (Kernel ? " of " + quoted(*Kernel) : "") + " failed")
        .note(At, "check the status of cudaGetLastError() after it");
  }

  /// Whether \p S looks at a launch's status, itself or in what it calls.
  bool isCheck(const Body &Code, const Stmt &S, FunctionSet &Entered) const {
    const auto *Call = dyn_cast<CallExpr>(&S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || isLaunch(*Call))
      return false;
    if (!Place::of(*Callee).isUserCode())
      return llvm::is_contained(LaunchChecks, systemCallee(*Call)) &&
             !Code.isDiscarded(*Call) && !Code.unreadStore(*Call);
    const auto *const Inner = Bodies.find(Callee->getDefinition());
    // A function of another file may well be the project's error check.
    if (Inner == Bodies.end())
      return !Callee->isImplicit();
    return Entered.insert(Inner->first).second &&
           llvm::any_of(Inner->second->statements(), [&](const Stmt *Next) {
             return isCheck(*Inner->second, *Next, Entered);
           });
  }

  Fate fateAfter(const FunctionDecl &Function, const Stmt &S,
                 FunctionSet &Seen) const {
    const Body &Code = *Bodies.find(&Function)->second;
    FunctionSet Entered;
    if (llvm::any_of(Code.after(S), [&](const Stmt *Later) {
          return isCheck(Code, *Later, Entered);
        }))
      return Fate::Checked;
    if (Function.isMain())
      return Fate::Unchecked;
    return Seen.insert(&Function).second ? fateInCallers(Function, Seen)
                                         : Fate::Checked;
  }

  Fate fateInCallers(const FunctionDecl &Function, FunctionSet &Seen) const {
    std::optional<Fate> Worst;
    for (const auto &[Caller, Code] : Bodies)
      for (const Stmt *S : Code->statements())
        if (const auto *Call = dyn_cast<CallExpr>(S);
            Call && declaresSameEntity(Call->getDirectCallee(), &Function))
          Worst = std::max(Worst.value_or(Fate::Checked),
                           fateAfter(*Caller, *S, Seen));
    return Worst.value_or(Fate::Unknown);
  }

  const View &V;
  Reporter &Report;
  llvm::MapVector<const FunctionDecl *, std::unique_ptr<Body>> Bodies;
};

class UncheckedError : public Rule {
public:
  UncheckedError()
      : Rule({.Name = "cuda-unchecked-error",
              .Summary = "The status of a runtime call or a launch is never "
                         "looked at.",
              .Page = Page,
              .OnByDefault = false}) {}

  void checkUnit(const Unit &U, Reporter &Report) const override {
    StatusChecker(U.host(), Report).run();
  }
};

const RegisterRule<UncheckedError> Registered;

} // namespace
} // namespace cudatidy
