#include "language/constant/ConstantDeclarations.h"

#include "frontend/CudaDecls.h"
#include "language/support/DeviceCode.h"
#include "language/support/RunTimeBound.h"
#include "syntax/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral FixedBound =
    "give it a constant bound for the largest case and pass the count to the "
    "kernel, or use memory from cudaMalloc";

bool isDefined(const VarDecl &Var) {
  return llvm::any_of(Var.redecls(), [](const VarDecl *Redecl) {
    return Redecl->isThisDeclarationADefinition() != VarDecl::DeclarationOnly;
  });
}

bool isInitialisedAtRunTime(const VarDecl &Var) {
  const Expr *Initializer = Var.getInit();
  if (!Initializer || Var.isInvalidDecl() || Initializer->containsErrors())
    return false;
  // nvcc accepts an empty constructor, but not a class that owns host memory.
  const auto *Construct =
      dyn_cast<CXXConstructExpr>(Initializer->IgnoreImplicit());
  if (Construct && Construct->getNumArgs() == 0) {
    const CXXDestructorDecl *Destructor =
        Construct->getConstructor()->getParent()->getDestructor();
    return Destructor && !Destructor->isTrivial() &&
           !Destructor->isDefaulted() && !isMarkedForDevice(*Destructor) &&
           !Destructor->hasTrivialBody();
  }
  return !Initializer->isConstantInitializer(
             Var.getASTContext(), Var.getType()->isReferenceType()) &&
         !Var.evaluateValue();
}

/// The array or object that the lvalue or address \p E is a part of. Loading a
/// pointer leads to other memory, and so ends the search.
const VarDecl *variableHolding(const Expr *E) {
  while (E) {
    E = E->IgnoreParens();
    if (const auto *Cast = dyn_cast<CastExpr>(E)) {
      if (Cast->getCastKind() == CK_LValueToRValue)
        return nullptr;
      E = Cast->getSubExpr();
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
      E = Element->getBase();
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
      E = Unary->getSubExpr();
    } else if (const auto *Sum = dyn_cast<BinaryOperator>(E);
               Sum && Sum->isAdditiveOp()) {
      E = Sum->getLHS()->getType()->isPointerType() ? Sum->getLHS()
                                                    : Sum->getRHS();
    } else if (const auto *Field = dyn_cast_or_null<FieldDecl>(namedBy(*E));
               Field && isa<MemberExpr>(E) &&
               !Field->getType()->isReferenceType()) {
      E = cast<MemberExpr>(E)->getBase();
    } else {
      return dyn_cast_or_null<VarDecl>(namedBy(*E));
    }
  }
  return nullptr;
}

/// The lvalue or the address that \p S stores to.
const Expr *storeTarget(const Stmt &S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || Call->getNumArgs() == 0)
    return nullptr;
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const StringRef Name = systemCallee(*Call);
  const bool Stores = (Operator && Operator->isAssignmentOp() &&
                       !(Method && Method->isConst())) ||
                      Name.starts_with("atomic") || Name == "memcpy" ||
                      Name == "memset";
  return Stores ? Call->getArg(0) : nullptr;
}

class ConstantChecker {
public:
  ConstantChecker(const Unit &U, const View &V, Reporter &Report)
      : U(U), V(V), Report(Report) {}

  void run() {
    for (const VarDecl *Var : V.Globals)
      if (storageOf(*Var) == Storage::Constant && !checkBound(*Var) &&
          !checkInitializer(*Var) && !checkDefinition(*Var))
        count(*Var);
    if (Sizes.empty())
      return;
    checkTotal();
    const DeviceCode Code(V);
    for (const FunctionDecl *Function : Code.ownFunctions())
      forEachStmt(*Function, Walk::Run,
                  [&](const Stmt &S) { checkWrite(Code, *Function, S); });
  }

private:
  FindingBuilder reject(const NamedDecl &D, const Twine &Problem) {
    explainDeclaration(U, D, Report);
    return Report.report(Level::Error, Place::of(D), "__constant__ " + Problem);
  }

  bool checkBound(const VarDecl &Var) {
    const std::optional<RunTimeBound> Found = runTimeBoundOf(V, Var);
    if (!Found)
      return false;
    explainDeclaration(U, Var, Report);
    FindingBuilder Finding =
        reject(*Found->Array,
               "array " + quoted(*Found->Array) + " has the run-time bound " +
                   quoted(*Found->Bound, *V.Context) +
                   ", but constant memory is laid out when compiling");
    if (Found->Array != &Var)
      Finding.note(Place::of(Var), "it is a member of " + quoted(Var));
    noteWhyNotConstant(Finding, V, *Found);
    Finding.note(Place::of(*Found->Array), FixedBound);
    return true;
  }

  bool checkInitializer(const VarDecl &Var) {
    if (!isInitialisedAtRunTime(Var))
      return false;
    reject(Var, "variable " + quoted(Var) + " of type " +
                    quoted(Var.getType(), *V.Context) +
                    " is initialised at run time, but constant memory is "
                    "filled when compiling or by a copy")
        .note(Place::of(Var), "declare plain data with no initialiser, and set "
                              "it with cudaMemcpyToSymbol");
    return true;
  }

  bool checkDefinition(const VarDecl &Var) {
    const bool Defined = isDefined(Var);
    if (!Defined && U.Settings.Relocatable)
      return false;
    if (Var.getMostRecentDecl()->getType()->isIncompleteArrayType()) {
      reject(Var, "array " + quoted(Var) +
                      " has no size: unlike shared memory, constant memory "
                      "cannot be sized at run time")
          .note(Place::of(Var), FixedBound);
      return true;
    }
    if (!Defined && Var.hasExternalStorage())
      checkExtern(Var);
    return false;
  }

  /// nvcc makes it a variable of this file, which works if this file fills it.
  void checkExtern(const VarDecl &Var) {
    Place Read;
    bool HostUses = false;
    for (const FunctionDecl *Function : V.Functions)
      forEachStmt(*Function, Walk::Run, [&](const Stmt &S) {
        const auto *Name = dyn_cast<DeclRefExpr>(&S);
        if (!Name || !declaresSameEntity(Name->getDecl(), &Var))
          return;
        HostUses |= !isMarkedForDevice(*Function);
        if (!Read.isValid())
          Read = V.place(Name->getSourceRange());
      });
    if (HostUses || !Read.isValid())
      return;
    Report
        .report(Level::Warning, Place::of(Var),
                "extern __constant__ variable " + quoted(Var) +
                    " is not defined in this file, so without -rdc it is a "
                    "separate copy that nothing fills")
        .note(Read, "read here")
        .note(Place::of(Var), "compile with -rdc=true, or define and fill it "
                              "in the file of its kernels");
  }

  void count(const VarDecl &Var) {
    const VarDecl *Definition = Var.getDefinition();
    const VarDecl &Counted = Definition ? *Definition : *Var.getFirstDecl();
    const bool TakesSpace = Definition || !U.Settings.Relocatable;
    Sizes.try_emplace(
        &Counted,
        TakesSpace ? bytesOf(Counted.getType(), *V.Context).value_or(0) : 0);
  }

  void checkTotal() {
    CharUnits Total;
    const VarDecl *FirstOver = nullptr;
    for (const auto &[Var, Bytes] : Sizes) {
      if (Bytes == 0)
        continue;
      Total = Total.alignTo(V.Context->getTypeAlignInChars(Var->getType())) +
              CharUnits::fromQuantity(Bytes);
      if (!FirstOver && Total.getQuantity() > MaxConstantBytes)
        FirstOver = Var;
    }
    if (FirstOver)
      reportTotal(*FirstOver, Total.getQuantity());
  }

  void reportTotal(const VarDecl &FirstOver, int64_t Total) {
    SmallVector<std::pair<const VarDecl *, int64_t>> BySize(Sizes.begin(),
                                                            Sizes.end());
    // A small variable that happens to come last is not the one to change.
    const auto Rank = [&](const auto &Entry) {
      return std::tuple(-Entry.second, Entry.first != &FirstOver,
                        Entry.first->getLocation());
    };
    llvm::sort(BySize,
               [&](const auto &A, const auto &B) { return Rank(A) < Rank(B); });
    const auto *Blamed = BySize.begin();
    const Place At = Place::of(*Blamed->first);
    FindingBuilder Finding = Report.report(
        Level::Error, At,
        llvm::formatv("this file has {0} bytes of __constant__ variables, {1} "
                      "of them in {2}, but the limit is {3}",
                      grouped(Total), grouped(Blamed->second),
                      quoted(*Blamed->first), grouped(MaxConstantBytes)));
    constexpr size_t MaxListed = 5;
    for (const auto &[Var, Bytes] : ArrayRef(BySize).take_front(MaxListed))
      if (Var != Blamed->first && Bytes != 0)
        Finding.note(Place::of(*Var),
                     quoted(*Var) + " takes " + grouped(Bytes) + " bytes");
    Finding.note(At, "make the largest tables __device__ variables, or "
                     "allocate them with cudaMalloc");
  }

  void checkWrite(const DeviceCode &Code, const FunctionDecl &Function,
                  const Stmt &S) {
    const VarDecl *Var = variableHolding(storeTarget(S));
    if (!Var || storageOf(*Var) != Storage::Constant)
      return;
    FindingBuilder Finding =
        Report.report(Level::Error, V.place(S.getSourceRange()),
                      describe(Function) + " writes to __constant__ variable " +
                          quoted(*Var) + ", which device code can only read");
    Code.noteChain(Finding, Function);
    Finding.note(Place::of(*Var),
                 "make " + quoted(*Var) +
                     " a __device__ variable, or set it from the host with "
                     "cudaMemcpyToSymbol");
  }

  const Unit &U;
  const View &V;
  Reporter &Report;
  /// The bytes that each well-formed variable takes in this file.
  llvm::MapVector<const VarDecl *, int64_t> Sizes;
};

} // namespace

void checkConstantDeclarations(const Unit &U, const View &V, Reporter &Report) {
  ConstantChecker(U, V, Report).run();
}

} // namespace cudatidy
