// The symbolic evaluator, which runs host and device code alike and records
// events. It takes both sides of a branch one after the other, under guards, so
// that paths do not multiply.
//
// Its members are spread over this folder by subject. Those that are public
// are what the summaries in library/ work with.
#pragma once

#include "evaluator/Call.h"
#include "evaluator/Effects.h"
#include "evaluator/Layout.h"
#include "evaluator/Memory.h"
#include "evaluator/Scales.h"
#include "evaluator/SharedAddresses.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace cudatidy {

struct DeclaredLaunch;

struct LValue {
  Term Address;
  /// What the address is promised to be a multiple of; 0 for the type's own.
  int64_t Alignment = 0;
  MemberArray Member;
  /// For a bit-field, counted from `Address`.
  unsigned FirstBit = 0, Bits = 0;

  [[nodiscard]] bool isBitField() const { return Bits != 0; }
};

class Evaluator {
public:
  /// Kernels are run only if \p Run has a device view and \p RunKernels is set.
  Evaluator(HostRun &Run, bool RunKernels);

  // Entries.cpp
  void runEntry(const clang::FunctionDecl &Entry);
  /// What \p Declared does not say of the launch is unknown.
  void runUnlaunched(const clang::FunctionDecl &Target,
                     const DeclaredLaunch *Declared = nullptr);
  // Callers.cpp
  void runCalled(const clang::FunctionDecl &Definition,
                 const ForeignCall &Foreign);

  [[nodiscard]] TermPool &pool() const { return Pool; }
  Memory &memory() { return Heap; }
  /// When the code being evaluated runs.
  [[nodiscard]] Term guard() const { return Guard; }
  [[nodiscard]] const HostRun &run() const { return Run; }
  [[nodiscard]] Term facts() const { return Facts; }
  [[nodiscard]] bool onDevice() const { return Kernel != nullptr; }
  [[nodiscard]] clang::ASTContext &context() const {
    return *Frames.back().Context;
  }
  [[nodiscard]] TypeRef typeRef(clang::QualType Type) const {
    return {Type, &context()};
  }
  /// \p At, or the project's call that led there if it is in a library.
  [[nodiscard]] Place place(const clang::Stmt *At) const;

  template <typename T> T &emit(const clang::Stmt *At) {
    T &Added = trace().template add<T>();
    Added.At = place(At);
    Added.Via = Frames.back().Via;
    Added.Inside = Enclosing;
    Added.Guard = Guard;
    Added.Facts = Facts;
    if constexpr (std::is_base_of_v<ApiCall, T>)
      Added.Device = currentDevice();
    return Added;
  }

  // Entries.cpp
  /// The GPU that the running thread of the host has chosen.
  Term currentDevice();
  /// A null \p Device is one that is not known.
  void chooseDevice(Term Device);
  void noteMatched(llvm::StringRef Name) { Run.Matched.insert(Name.str()); }

  /// Records that the evaluator gives up or blunts itself at \p At.
  void gap(Gap::Kind Why, const clang::Stmt *At, llvm::StringRef Subject = {});

  // Statements.cpp
  /// Runs \p Then where \p Condition holds and \p Else where it does not.
  void branch(Term Condition, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  /// Ends the paths on which \p Condition holds, as a failed assert does.
  void abortIf(Term Condition, const clang::Stmt *At);
  /// The host prints, so a return that follows at once reports a failure.
  void notePrint() { LastPrinted = Guard; }

  // Storage.cpp
  /// None for an aggregate or `void`.
  [[nodiscard]] std::optional<Scalar> scalarOf(clang::QualType Type) const {
    return cudatidy::scalarOf(typeRef(Type));
  }
  /// Reads or writes without an event, as a library's own bookkeeping.
  Term peek(const LValue &From, Scalar Type);
  void poke(const LValue &To, Term Value, Scalar Type);
  Term load(const LValue &From, clang::QualType Type, const clang::Expr *At);
  void store(const LValue &To, Term Value, clang::QualType Type,
             const clang::Expr *At);
  /// Records an access for each object that \p At may lie in.
  llvm::SmallVector<Access *, 2> access(const LValue &At, Access::Mode How,
                                        clang::QualType Type,
                                        const clang::Stmt *Site);
  /// Fills an object of \p Type with values that only \p Seed decides.
  void fillFrom(Term Seed, Term Address, clang::QualType Type);
  /// One term for all of the value of \p Type at \p Address.
  Term digest(Term Address, clang::QualType Type);
  /// Forgets \p Bytes bytes at \p Pointer, or else all of its object.
  void forget(Term Pointer, Term Bytes = {});
  void copyValue(const LValue &To, const LValue &From, clang::QualType Type);

  // OpaqueCalls.cpp
  /// Lets unmodelled code do what it likes with the object at \p Pointer, or on
  /// the host only with \p Bytes bytes of it.
  void invalidate(Term Pointer, const clang::Stmt *At, Term Bytes = {});
  /// Invalidates the shared memory whose address \p Value was computed from.
  void invalidateAddressed(Term Value, const clang::Stmt *At);
  /// Takes \p C to do whatever its callee could, which is a gap if that
  /// matters.
  void opaque(Call &C, Gap::Kind Why = Gap::Kind::OpaqueCall);
  /// Gives up what \p C may write to, and gives it an unknown result.
  void handOver(Call &C);
  /// \p At, which is not understood, is taken to order all of a block's
  /// threads.
  void mayOrder(Gap::Kind Why, const clang::Stmt *At, llvm::StringRef Subject);
  EffectCache &effects();
  bool reachesGpuMemory(llvm::ArrayRef<Term> Values);

  // Calls.cpp
  void invoke(Call &C);
  /// Gives \p C a result that only its arguments decide.
  void pure(Call &C);
  /// The value of argument \p Index, read through it if it is a reference.
  Term valueOf(const Call &C, size_t Index);

  // Dispatch.cpp
  /// Like `invoke`, but a virtual function gives way to its override.
  void dispatch(Call &C);
  /// Has \p Perform make \p C for each thing that \p Pointer may point to.
  void callEach(Call &C, Term Pointer,
                llvm::function_ref<void(Call &, const Object *)> Perform);

  /// How the host last came to compute \p Bytes.
  [[nodiscard]] Scale scaleOf(Term Bytes) const { return Scales.of(Bytes); }

  // Expressions.cpp
  /// A scalar's value, or else the address of the object or of a temporary.
  Term evaluate(const clang::Expr *E);

  // Casts.cpp
  Term convert(Term Value, clang::QualType From, clang::QualType To);

  // Variables.cpp
  Term temporary(clang::QualType Type);
  Term addressOf(const clang::ValueDecl &Decl);
  /// The address of a function, or of a class's virtual table.
  Term code(const clang::NamedDecl &Decl, const clang::Stmt *TakenAt);

  // Objects.cpp
  void destroy(Term Address, clang::QualType Type, const clang::Expr *At);
  /// Stands in for destructors of \p Type that a library runs at \p Address.
  void skipDestructors(Term Address, clang::QualType Type,
                       const clang::Expr *At);
  /// Builds a \p Type at \p Address from the arguments of \p C, as its callee
  /// would. Says whether it is known how.
  bool emplace(Term Address, clang::QualType Type, const Call &C);

  // Launches.cpp
  void launch(const LaunchRequest &Request, const clang::Expr *At);
  /// Runs \p Code as the device code of a library's algorithm.
  void runAlgorithm(DeviceCall &Event, llvm::function_ref<void()> Code);
  /// Within that, calls a copy of the host's functor with unknown arguments.
  void callFunctor(const clang::FunctionDecl &Operator, Term Functor);
  Extents extentsAt(Term Dim3Address);
  enum class Builtin : uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim };
  Term builtin(Builtin Which, unsigned Axis);
  /// The thread's number in its block, counting along x first.
  Term threadRank();
  Term threadsPerBlock();
  /// A symbol for what a barrier tells a thread, which only a replay can know.
  Term outcome(Range Values);
  PeerAddresses &peers() { return Peers; }
  /// Whether the loop being evaluated only tests a barrier until that succeeds.
  [[nodiscard]] bool isSpinning() const { return Spinning; }
  [[nodiscard]] KernelTrace &kernel() const { return *Kernel; }
  /// Whether the kernel has split a group other than its block into tiles.
  [[nodiscard]] bool hasNestedTiles() const { return HasNestedTiles; }
  void noteNestedTiles() { HasNestedTiles = true; }

private:
  /// The paths that have jumped to a point further on.
  using Jumps = llvm::SmallVector<Term, 8>;

  struct Cleanup {
    Term Address;
    clang::QualType Type;
    Term Guard;
  };

  /// A `catch` whose `try` block is being evaluated.
  struct Handler {
    const clang::CXXCatchStmt *Catch = nullptr;
    size_t Slot = 0; ///< In `Pending`.
    Term Entry;      ///< The guard of the `try`.
    bool UsesCuda = false;
  };

  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    clang::ASTContext *Context = nullptr;
    const CallSite *Via = nullptr;
    Place Outside; ///< For a library's function, the call that led into it.
    Term Entry;    ///< The guard under which it was called.
    int64_t FirstStep = 0;
    bool IsLayoutCode = false; ///< An instance of a `constexpr` template.
    bool LostPaths = false;    ///< Some took a jump that is not followed.
    Term This;
    Term Result; ///< The address of the slot for it.
    /// Addresses; for a reference, that of what it is bound to.
    llvm::DenseMap<const clang::ValueDecl *, Term> Variables;
    llvm::SmallDenseMap<const clang::OpaqueValueExpr *, Term, 2> Shared;
    llvm::SmallDenseMap<const clang::LabelDecl *, size_t, 2> Labels;
    /// Those that start a loop which is being evaluated.
    llvm::SmallVector<const clang::LabelDecl *, 1> LoopLabels;
    /// Indices into `Pending`.
    size_t Return = 0, Break = 0, Continue = 0;
    Term SwitchValue, SwitchEntry, SwitchDefault;
    llvm::SmallPtrSet<const clang::Stmt *, 4> CasesPassed;
    Term ArrayIndex;  ///< While an array is copied element by element.
    Term Initialised; ///< `this` in a default member initialiser.
    std::vector<Cleanup> Cleanups, Temporaries;
  };

  /// The work that a host function or a kernel may take, in `Steps`.
  struct Allowance {
    int64_t Size = 0, Limit = 0, NextReview = 0;
    unsigned Reprieves = 0, Refunds = 0;
    /// Indices into `Frames`.
    size_t Root = 1;
    size_t Abandoned = 0; ///< Nothing is evaluated until this one has ended.
  };

  /// How a function's evaluation ended.
  enum class Ending : uint8_t { Whole, Unparsed, OverBudget, LostPaths };

  class LoopRunner;

  Frame &frame() { return Frames.back(); }
  Trace &trace() { return Kernel ? Kernel->Events : Run.Events; }
  /// Records a gap that leaves events out of the trace.
  void giveUp(Gap::Kind Why, const clang::Stmt *At);
  bool &isComplete() { return Kernel ? Kernel->Complete : Run.Complete; }

  // Budget.cpp
  [[nodiscard]] Allowance allow(int64_t Size) const;
  /// Counts a step of work, and says whether there is budget for it.
  bool step();
  void reviewWork();
  [[nodiscard]] bool isAbandoning() const { return Work.Abandoned != 0; }

  // Statements.cpp
  void execute(const clang::Stmt *S);
  void executeBlock(const clang::CompoundStmt &Block);
  void executeAll(llvm::ArrayRef<const clang::Stmt *> List);
  void executeIf(const clang::IfStmt &If);
  void executeSwitch(const clang::SwitchStmt &Switch);
  void executeReturn(const clang::ReturnStmt &Return);
  bool reportsFailure(const clang::Expr *Returned);
  void arriveAt(const clang::Stmt &Label);
  Term matches(const clang::CaseStmt &Case);
  void jumpTo(size_t Target);
  /// Sets the guard to \p Entry, less the paths that have jumped since
  /// \p Before.
  void rejoin(Term Entry, const Jumps &Before);
  Term condition(const clang::Expr *E);
  Term settled(Term Condition) const;
  void runCleanups(std::vector<Cleanup> Frame::*List, size_t Keep);

  // Exceptions.cpp
  void executeTry(const clang::CXXTryStmt &Try);
  void executeThrow(const clang::CXXThrowExpr &Throw);
  /// Lets a library throw `std::invalid_argument` here, or not.
  void mayRejectInput();

  // Loops.cpp
  void executeLoop(const clang::Stmt &S);
  /// \p Body starts with a label that a `goto` in it leads back to.
  void executeLoop(llvm::ArrayRef<const clang::Stmt *> Body);

  // Gotos.cpp
  void openLabels(const clang::Stmt &Body);
  void executeGoto(const clang::GotoStmt &Goto);
  /// How many of the first statements of \p List make a loop of gotos.
  size_t gotoLoopLength(llvm::ArrayRef<const clang::Stmt *> List);
  void losePaths(const clang::Stmt &At);

  // InlineAssembly.cpp
  void executeAssembly(const clang::GCCAsmStmt &Asm);

  // Expressions.cpp
  void discard(const clang::Expr *E);
  Term scalar(const clang::Expr *E);
  Term scalarExpression(const clang::Expr &E);
  LValue lvalue(const clang::Expr *E);
  LValue member(const clang::MemberExpr &E);
  LValue field(LValue Base, const clang::FieldDecl &Field);
  LValue subscript(const clang::ArraySubscriptExpr &E);
  Term conditional(const clang::AbstractConditionalOperator &E,
                   llvm::function_ref<Term(const clang::Expr *)> Arm);
  /// Evaluates the inner expression of \p E with \p Inner, if \p E only wraps
  /// one.
  bool unwrap(const clang::Expr &E,
              llvm::function_ref<void(const clang::Expr *)> Inner);
  Term constantOf(const clang::Expr &E);
  Term sizeOfType(clang::QualType Type);
  Term unknownOf(clang::QualType Type);

  // Operators.cpp
  Term unary(const clang::UnaryOperator &E);
  LValue increment(const clang::UnaryOperator &E, Term &Before);
  Term binary(const clang::BinaryOperator &E);
  Term logical(const clang::BinaryOperator &E);
  LValue assignment(const clang::BinaryOperator &E, Term &Stored);
  Term operate(clang::BinaryOperatorKind Kind, Term A, Term B,
               clang::QualType Type, const clang::BinaryOperator &E);
  Term comparison(clang::BinaryOperatorKind Kind, Term A, Term B, Scalar Type);
  Term advance(Term Pointer, clang::QualType Pointee, Term Index,
               const clang::Expr *IndexExpression);
  Term fit(Term Value, Scalar Type, const clang::Expr *Operation);
  void noteWidening(Term Value, const clang::Expr *Operand, bool IntoPointer);

  // Casts.cpp
  Term scalarCast(const clang::CastExpr &E);
  LValue lvalueCast(const clang::CastExpr &E);
  Term toBase(Term Pointer, const clang::CastExpr &E);

  // Variables.cpp
  static bool isThreadIndex(const clang::Expr &E);
  void declare(const clang::VarDecl &Var);
  bool isSetOnce(const clang::VarDecl &Var);
  void initialiseOnce(const clang::VarDecl &Var);
  Term captured(const clang::ValueDecl *Variable);
  Term thisPointer();
  Term global(const clang::VarDecl &Declaration);
  Term sharedVariable(const clang::VarDecl &Declaration);
  Term builtinVariable(Builtin Which);
  Object &local(clang::QualType Type, const clang::NamedDecl *Decl);
  void scheduleCleanup(std::vector<Cleanup> &List, Term Address,
                       clang::QualType Type);

  // Initialisers.cpp
  void initialise(Term Address, const clang::Expr *Init, clang::QualType Type);
  void aggregate(Term Address, const clang::Expr *E);
  void initialiseList(Term Address, clang::QualType Type,
                      llvm::ArrayRef<const clang::Expr *> Inits,
                      const clang::FieldDecl *UnionField);
  void initialiseClosure(Term Address, const clang::LambdaExpr &Lambda);
  void zero(Term Address, clang::QualType Type);

  // Objects.cpp
  void construct(Term Address, const clang::CXXConstructExpr &E);
  void initialiseMembers(const clang::CXXConstructorDecl &Constructor);
  void destroyMembers(const clang::CXXRecordDecl &Class, Term Address);
  Term allocate(const clang::CXXNewExpr &E);
  void initialiseNew(Term Address, const clang::CXXNewExpr &E);
  void deallocate(const clang::CXXDeleteExpr &E);

  // Dispatch.cpp
  void callThroughPointer(Call &C, Term Pointer);
  void markClass(Term Address, const clang::CXXRecordDecl &Class);
  Term dynamicCast(Term Pointer, const clang::CastExpr &E);
  Term pointerToMember(const clang::Expr &Name);
  /// The address that `.*` or `->*` gives, if it is known.
  Term pointedMember(const clang::BinaryOperator &E);

  // Storage.cpp
  llvm::SmallVector<Target, 2> resolve(Term Pointer);
  llvm::ArrayRef<Leaf> leavesOf(clang::QualType Type) {
    return Leaves.of(typeRef(Type));
  }
  void copyObject(const LValue &To, const clang::Expr *ToSite,
                  const clang::Expr *From, clang::QualType Type);
  void noteDereference(const Object &Pointee) const;
  void nameAfter(Term Value, const clang::Expr *Holder);

  // StatedRanges.cpp
  /// Holds \p Value to the range that the configuration gives \p Holder.
  void applyRange(Term Value, const clang::Decl *Holder);

  // ForeignFunctions.cpp
  /// Says whether \p C went into another unit's definition.
  bool followImported(Call &C);
  /// What \p C has given its caller, if its definition could be imported.
  std::vector<Term> outputsOf(const Call &C);
  [[nodiscard]] bool isForeign(const clang::Decl &D) const;

  // Calls.cpp
  Term call(const clang::CallExpr &E, Term Destination);
  void evaluateArguments(Call &C,
                         llvm::ArrayRef<const clang::Expr *> Arguments);
  void callIndirectly(Call &C, const clang::CallExpr &E);
  void handOverVariadic(const clang::FunctionDecl &Definition, const Call &C);
  Ending enter(const clang::FunctionDecl &Definition, Call &C);
  /// Enters a function that no evaluated code calls.
  void enterRoot(const clang::FunctionDecl &Definition, Call &C);
  void follow(const clang::FunctionDecl &Definition, Call &C);
  void bindParameters(const clang::FunctionDecl &Definition, const Call &C);
  [[nodiscard]] const View &side() const;
  bool shouldEnter(const clang::FunctionDecl &Definition);
  [[nodiscard]] bool
  recursesTooDeep(const clang::FunctionDecl &Definition) const;
  Summary summaryOf(const clang::FunctionDecl &Callee);

  // PureCalls.cpp
  Ending enterOrRecall(const clang::FunctionDecl &Definition, Call &C);
  std::optional<std::vector<Term>>
  numbersGiven(const clang::FunctionDecl &Definition, const Call &C);

  // OpaqueCalls.cpp
  /// What \p Pointers lead to, directly or through memory of the running side.
  llvm::SmallVector<Object *, 4> reachableFrom(llvm::ArrayRef<Term> Pointers);
  void lend(Term Pointer, const clang::Stmt *At, Term Bytes);
  /// The size of the part of an object that argument \p Index of \p C stands
  /// for, or with no index its `this`. Null if that may be the whole.
  Term extentOf(const Call &C, std::optional<size_t> Index);
  bool isGivenGpuMemory(const Call &C, const Effects &May);
  Effects effectsOf(const Call &C);
  /// Null for a library's function that has nothing to do with CUDA.
  OpaqueCall *recordOnHost(const Call &C, const Effects &May);
  [[nodiscard]] bool isExposed(const Object &Global) const;
  void exposeGlobals();

  // Launches.cpp
  void launchExpression(const clang::CUDAKernelCallExpr &E);
  void launchKernel(const clang::FunctionDecl *Target,
                    const LaunchRequest &Request, const clang::Expr *At);
  bool runOrRecall(Launch &Event, const clang::FunctionDecl &Definition);
  void unpackArguments(Launch &Event, Term Array);
  void runOnDevice(KernelTrace &K, const Launch &Event,
                   llvm::function_ref<void()> Code);
  Term passByValue(Term Address, clang::QualType Type,
                   const clang::NamedDecl *As);
  Term markAlias(const Launch &Event, const clang::ParmVarDecl &Parameter,
                 Term Argument);
  void runKernel(Launch &Event, const clang::FunctionDecl &Definition);

  // Entries.cpp
  Term unknownArgument(const clang::ParmVarDecl &Parameter);

  HostRun &Run;
  TermPool &Pool;
  Memory Heap;
  bool RunKernels;
  bool InMain = false;
  Object &DeviceChoice; ///< Holds the current GPU, so that loops carry it.
  bool AssumesFewGpus = false; ///< A loop over the GPUs has been cut short.
  /// The globals that may have changed by the time that `main` starts.
  llvm::SmallPtrSet<const clang::VarDecl *, 4> SetBeforeMain;
  std::deque<Frame> Frames;
  Term Guard, Facts;
  Term LastPrinted; ///< The guard at the time.
  Jumps Pending;
  llvm::SmallVector<Handler, 2> Handlers; ///< The first to be tried is last.
  const Loop *Enclosing = nullptr;
  unsigned LoopDepth = 0;
  int64_t Steps = 0; ///< Spent so far.
  unsigned CheapSteps = 0;
  Allowance Work;
  llvm::DenseSet<const clang::FunctionDecl *> Costly; ///< Abandoned once.
  std::optional<EffectCache> HostEffects, DeviceEffects;
  bool GlobalsExposed = false; ///< Code out of sight has run.

  KernelTrace *Kernel = nullptr;
  const Launch *Launched = nullptr;
  size_t Trap = 0; ///< In `Pending`: the threads that failed an assert.
  unsigned KernelRuns = 0;
  bool HasNestedTiles = false;
  bool Spinning = false;
  PeerAddresses Peers;
  llvm::SmallMapVector<Term, const clang::ParmVarDecl *, 2> AliasMarks;
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> TimesRun;
  /// By `Launch::signature` and the guard.
  std::map<std::vector<const void *>, std::shared_ptr<KernelTrace>> EarlierRuns;
  Term Rank; ///< Set once a library has asked for the thread's rank.
  llvm::DenseMap<const clang::Decl *, Term> KernelVariables;

  llvm::StringMap<Object *> Globals;
  llvm::DenseMap<const clang::Decl *, Term> GlobalAddresses;
  llvm::DenseMap<std::pair<const clang::Decl *, unsigned>, Term> CodeAddresses;
  llvm::DenseMap<const clang::Decl *, Object *> LatestObject;
  llvm::DenseMap<const clang::FunctionDecl *, Summary> Summaries;
  llvm::DenseMap<const clang::FunctionDecl *, const clang::FunctionDecl *>
      Builders;
  /// By function, and whether it is called on the device.
  llvm::DenseMap<std::pair<const clang::FunctionDecl *, unsigned>, bool>
      Enterable;
  LeafCache Leaves;
  /// By function, arguments and, unless those are constants, the path.
  std::map<std::vector<const void *>, std::vector<Term>> PureResults;
  unsigned VariableGlobalsNamed = 0; ///< So far, and each time again.
  /// Whether the initialiser of a static local has run.
  llvm::DenseMap<const clang::VarDecl *, Term> OnceFlags;
  /// What each loop changed last time, which saves finding it out again.
  llvm::DenseMap<const clang::Stmt *,
                 std::vector<std::tuple<const clang::Decl *, int64_t, Scalar>>>
      LoopVariables;
  /// The exact result of constant arithmetic that has just wrapped.
  llvm::DenseMap<const clang::Expr *, Term> Overflowed;
  ScaleTracker Scales;
  bool InDeviceInitialiser = false;
  /// What `void *` values pointed to before the conversion.
  llvm::DenseMap<Term, TypeRef> ErasedTypes;
};

} // namespace cudatidy
