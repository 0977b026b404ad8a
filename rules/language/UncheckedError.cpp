#include "Registry.h"
#include "language/support/DeviceCode.h"
#include "language/support/Launches.h"
#include "syntax/Syntax.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/Analyses/LiveVariables.h"
#include "clang/Analysis/CFG.h"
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

/// One function's control flow, and what becomes of each value.
class Body : LiveVariables::Observer {
public:
  explicit Body(const FunctionDecl &Function)
      : Parents(Function.getBody()), Flow(nullptr, &Function) {
    Flow.getCFGBuildOptions().setAllAlwaysAdd().AddEHEdges = true;
    forEachStmt(Function.getBody(), Function.getASTContext(), Walk::Run,
                [&](const Stmt &S) { Statements.push_back(&S); });
    if (auto *Liveness = Flow.getAnalysis<LiveVariables>())
      Liveness->runOnAllBlocks(*this);
  }

  [[nodiscard]] ArrayRef<const Stmt *> statements() const { return Statements; }

  /// Whether some statement that may run after \p S passes \p Test.
  bool mayReach(const Stmt &S,
                llvm::function_ref<bool(const Stmt &)> Test) const {
    const auto Passes = [&](const CFGElement &Element) {
      const std::optional<CFGStmt> Next = Element.getAs<CFGStmt>();
      return Next && Test(*Next->getStmt());
    };
    const CFGBlock *Home = Blocks.lookup(&S);
    if (!Home)
      return false;
    const auto Here = llvm::find_if(*Home, [&](const CFGElement &Element) {
      const std::optional<CFGStmt> Next = Element.getAs<CFGStmt>();
      return Next && Next->getStmt() == &S;
    });
    llvm::SetVector<const CFGBlock *> Later(llvm::from_range, Home->succs());
    // An edge that cannot be taken is null.
    for (size_t I = 0; I < Later.size(); ++I)
      if (Later[I])
        Later.insert_range(Later[I]->succs());
    return std::any_of(std::next(Here), Home->end(), Passes) ||
           llvm::any_of(Later, [&](const CFGBlock *Block) {
             return Block && llvm::any_of(*Block, Passes);
           });
  }

  [[nodiscard]] bool isDiscarded(const Expr &E) const {
    const Stmt *Parent = userOf(&E);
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
    const VarDecl *Var = DeadStores.lookup(&E);
    return Var && !escapes(*Var) ? Var : nullptr;
  }

  [[nodiscard]] const Stmt *userOf(const Stmt *S) const {
    const Stmt *Parent = Parents.getParent(S);
    while (isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr>(Parent))
      Parent = Parents.getParent(Parent);
    return Parent;
  }

private:
  void observeStmt(const Stmt *S, const CFGBlock *Block,
                   const LiveVariables::LivenessValues &After) override {
    Blocks[S] = Block;
    const auto NoteStore = [&](const Decl *To, const Expr *Value) {
      const auto *Var = dyn_cast_or_null<VarDecl>(To);
      if (Var && Var->hasLocalStorage() && !After.isLive(Var))
        DeadStores[Value->IgnoreParenImpCasts()] = Var;
    };
    if (const auto *Assign = dyn_cast<BinaryOperator>(S);
        Assign && Assign->getOpcode() == BO_Assign && isDiscarded(*Assign))
      NoteStore(namedBy(*Assign->getLHS()), Assign->getRHS());
    if (const auto *Decls = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Decls->decls())
        if (const auto *Var = dyn_cast<VarDecl>(D); Var && Var->getInit())
          NoteStore(Var, Var->getInit());
  }

  static const Expr *conditionOf(const Stmt &S) {
    const Expr *Condition =
        llvm::TypeSwitch<const Stmt *, const Expr *>(&S)
            .Case<IfStmt, WhileStmt, DoStmt, ForStmt, SwitchStmt>(
                [](const auto *Branch) { return Branch->getCond(); })
            .Default([](const Stmt *) { return nullptr; });
    return Condition ? Condition->IgnoreParenImpCasts() : nullptr;
  }

  /// Whether \p Name is only loaded from or assigned to.
  [[nodiscard]] bool isPlainUse(const DeclRefExpr &Name) const {
    const Stmt *User = Parents.getParentIgnoreParens(&Name);
    if (const auto *Load = dyn_cast_or_null<CastExpr>(User))
      return Load->getCastKind() == CK_LValueToRValue;
    const auto *Assign = dyn_cast_or_null<BinaryOperator>(User);
    return Assign && Assign->getOpcode() == BO_Assign &&
           Assign->getLHS()->IgnoreParens() == &Name;
  }

  /// Whether \p Var may be read under another name, or belongs to an outer
  /// function.
  [[nodiscard]] bool escapes(const VarDecl &Var) const {
    return Var.getType()->isReferenceType() ||
           llvm::any_of(Statements, [&](const Stmt *S) {
             const auto *Name = dyn_cast<DeclRefExpr>(S);
             return Name && Name->getDecl() == &Var &&
                    (Name->refersToEnclosingVariableOrCapture() ||
                     !isPlainUse(*Name));
           });
  }

  ParentMap Parents;
  std::vector<const Stmt *> Statements;
  AnalysisDeclContext Flow;
  llvm::DenseMap<const Stmt *, const CFGBlock *> Blocks;
  llvm::DenseMap<const Expr *, const VarDecl *> DeadStores; ///< By value.
};

class StatusChecker {
public:
  StatusChecker(const View &V, Reporter &Report) : V(V), Report(Report) {
    for (const FunctionDecl *Function : V.Functions)
      if (Function->getBody() && !runsOnlyOnDevice(*Function) &&
          !V.Broken.contains(Function)) {
        Bodies.try_emplace(Function, std::make_unique<Body>(*Function));
        Graph.add(*Function);
      }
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
    if (Code.mayReach(S, [&](const Stmt &Later) {
          return isCheck(Code, Later, Entered);
        }))
      return Fate::Checked;
    if (Function.isMain())
      return Fate::Unchecked;
    return Seen.insert(&Function).second ? fateInCallers(Function, Seen)
                                         : Fate::Checked;
  }

  Fate fateInCallers(const FunctionDecl &Function, FunctionSet &Seen) const {
    std::optional<Fate> Worst;
    for (const CallEdge &Edge : Graph.callsTo(Function)) {
      const Body &Code = *Bodies.find(Edge.Caller)->second;
      const auto *Call = dyn_cast_or_null<CallExpr>(Code.userOf(Edge.Site));
      if (Call && Call->getDirectCallee() == Edge.Callee)
        Worst = std::max(Worst.value_or(Fate::Checked),
                         fateAfter(*Edge.Caller, *Call, Seen));
    }
    return Worst.value_or(Fate::Unknown);
  }

  const View &V;
  Reporter &Report;
  llvm::MapVector<const FunctionDecl *, std::unique_ptr<Body>> Bodies;
  CallGraph Graph{Walk::Run};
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
