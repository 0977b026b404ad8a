#include "proof/Proof.h"

#include "logic/Rewrite.h"
#include "proof/Footprints.h"
#include "proof/Products.h"
#include "proof/Schedules.h"

namespace cudatidy {
namespace {

constexpr int64_t Budget = 200'000'000;
constexpr unsigned MostQueries = 256;

constexpr llvm::StringLiteral Unfinished =
    "the kernel is over its budget, or did not parse";
constexpr llvm::StringLiteral NoLaunch = "no valid launch was found";
constexpr llvm::StringLiteral Unmodelled =
    "code that is not followed may use the memory too";
constexpr llvm::StringLiteral Asynchronous =
    "an asynchronous operation uses the memory";
constexpr llvm::StringLiteral Remote =
    "other blocks of the cluster use the memory";
constexpr llvm::StringLiteral Overlapped =
    "the kernel before it may still be running";
constexpr llvm::StringLiteral FromData = "the index is loaded from memory";
constexpr llvm::StringLiteral UnknownSize = "the size is not known";
constexpr llvm::StringLiteral MayOverrun =
    "the index is not shown to be in bounds";
constexpr llvm::StringLiteral MayRace =
    "another thread is not shown to keep away";

llvm::StringRef whyUnbounded(const Access &A, Term Size) {
  if (A.Offset.has(OnData))
    return FromData;
  return isShared(A) && Size.has(OnInput) ? UnknownSize : MayOverrun;
}

bool areAtomic(const Access &A, const Access &B) {
  return A.How == Access::Mode::Atomic && B.How == Access::Mode::Atomic;
}

/// In global memory.
bool canConflict(const Access &A, const Access &B) {
  return (A.writes() || B.writes()) &&
         (!areAtomic(A, B) || std::min(A.Scope, B.Scope) != Reach::Device);
}

/// The values in \p T that are taken for unsigned, and may be negative.
std::vector<Term> reinterpretedIn(Term T) {
  std::vector<Term> Found;
  walk(T, [&](Term Part) {
    if (Part.is(Op::Below) || Part.is(Op::Shr) ||
        (Part.is(Op::Wrap) && Part.value() == 32))
      llvm::copy_if(Part.operands(), std::back_inserter(Found),
                    [](Term Operand) { return Operand.range().Low < 0; });
    return !Part.is(Op::Load);
  });
  return Found;
}

/// Why no access to the object of \p A can be proved safe; empty if some can.
llvm::StringRef whyBeyondProof(const Access &A, bool HasUnknownCode) {
  const Object &O = *A.Target;
  // Code out of sight can name these without being given them.
  const bool HasName =
      O.DynamicBase || (O.Decl && !isShared(A) && O.Where != Space::Constant);
  if (A.How == Access::Mode::Opaque || (isShared(A) && O.Escaped) ||
      (HasUnknownCode && HasName))
    return Unmodelled;
  if (A.Peer)
    return Remote;
  return A.isAsync() && !isShared(A) ? llvm::StringRef(Asynchronous) : "";
}

/// The proofs for one size of block.
class Prover {
public:
  Prover(const KernelRun &Run, const Scenario &Shape, OpenQuestions &Open)
      : Run(Run), K(Run.Code), Pool(Run.Site.Guard.pool()), Open(Open),
        World{.Values = Assignment::closed(),
              .Block = Shape.Block,
              .Abstract = true} {
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      const Term Extent = Pool.constant(Shape.Block[Axis]);
      Known[K.BlockDim[Axis]] = Extent;
      if (!Run.Site.Block[Axis].constant())
        Known[idealised(Run.Site.Block[Axis])] = Extent;
      if (!K.GridDim[Axis].constant())
        Known[K.GridDim[Axis]] = idealised(Run.Site.Grid[Axis]);
      World.Values.set(K.BlockDim[Axis], Shape.Block[Axis]);
    }
    if (Run.sharedBytesIn(Shape))
      for (const Term Unknown : unknownsOf(Run.Site.SharedBytes))
        World.Values.set(Unknown, Shape.Values.valueOf(Unknown));
    for (const Term Extent : Run.Site.Block)
      if (isFree(idealised(Extent)))
        World.Values.set(idealised(Extent), Shape.Values.valueOf(Extent));
  }

  void proveShared() {
    Unsettled Left;
    Replay R(Run.Shape, World, /*WithValues=*/false, Budget * Run.Host.Budget,
             Run.Host.Budget);
    if (!R.run({}, watchFootprints(R, Left).get())) {
      for (const Access *A : Run.Shape.Accesses)
        if (isShared(*A))
          Open.try_emplace(A, Unfinished);
      return;
    }
    const llvm::DenseSet<const Object *> Ordered = proveSchedule();
    for (const Access *A : Left.Bounds)
      proveBounds(*A);
    for (const auto &[A, B] : Left.Pairs)
      if (!Ordered.contains(&A->Target->bytes()))
        proveApart(*A, *B);
  }

  /// Footprints know only of the barriers of blocks and warps. Returns the
  /// objects that the others put in order.
  llvm::DenseSet<const Object *> proveSchedule() {
    llvm::DenseSet<const Object *> InFlight, Ordered;
    for (const Access *A : Run.Shape.Accesses)
      if (isShared(*A) && A->isAsync())
        InFlight.insert(&A->Target->bytes());
    if (Run.Shape.IsConcurrent || !InFlight.empty())
      Ordered = findOrderedObjects(Run.Shape, World, Budget * Run.Host.Budget,
                                   Run.Host.Budget);
    for (const Access *A : Run.Shape.Accesses)
      if (isShared(*A) && InFlight.contains(&A->Target->bytes()) &&
          !Ordered.contains(&A->Target->bytes()))
        Open.try_emplace(A, Asynchronous);
    return Ordered;
  }

  void proveGlobal() {
    for (const Access *A : Run.Shape.Accesses)
      if (isGlobal(*A))
        proveBounds(*A);
    for (const Access *A : Run.Shape.Accesses)
      for (const Access *B : Run.Shape.Accesses)
        if (isGlobal(*A) && A->Target == B->Target && A->Index <= B->Index &&
            canConflict(*A, *B))
          proveApart(*A, *B);
  }

private:
  /// \p T for this block, with no wrapping: that is cuda-index-overflow's
  /// matter.
  [[nodiscard]] Term plain(Term T) const {
    return substitute(substitute(idealised(T), Known), Known);
  }

  /// That \p A happens, in a thread that exists.
  Term happens(const Access &A) {
    Term &Result = Happens[&A];
    if (Result)
      return Result;
    Term Holds = A.Target->Size
                     ? lessOrEqual(Pool.constant(0), plain(A.Target->Size))
                     : Pool.truth(true);
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Holds =
          allOf(Pool, {Holds, plain(less(K.ThreadIdx[Axis], K.BlockDim[Axis])),
                       plain(less(K.BlockIdx[Axis], K.GridDim[Axis]))});
    // `i < n - 1` is no bound if it is unsigned and `n` can be 0. So a test is
    // simplified only where those before it show that nothing in it is
    // negative.
    for (const Term Test : conjuncts(relevantTo(A, A.condition()))) {
      Term Negative = Pool.truth(false);
      for (const Term Value : reinterpretedIn(Test))
        Negative = either(Negative, less(plain(Value), Pool.constant(0)));
      const bool IsPlain = Logic.isImpossible(both(Holds, Negative));
      Holds = both(Holds, IsPlain ? plain(Test)
                                  : substitute(substitute(Test, Known), Known));
    }
    return Result = Holds;
  }

  [[nodiscard]] Term relevantTo(const Access &A, Term Condition) const {
    // Facts that have nothing to do with it only cost time.
    llvm::SmallVector<Term, 8> Kept = conjuncts(Condition);
    const std::vector<Term> Used = unknownsOf(
        {A.Guard, A.Offset, A.Target->Size ? A.Target->Size : A.Offset});
    llvm::erase_if(Kept, [&](Term Part) {
      return !Part.has(Varying) && !llvm::all_of(unknownsOf(Part), [&](Term T) {
        return llvm::is_contained(Used, T);
      });
    });
    return allOf(Pool, Kept);
  }

  void proveBounds(const Access &A) {
    if (Open.contains(&A))
      return;
    const Term Size = A.Target->Size;
    if (!Size || A.Target->Indirect || isFree(Size)) {
      Open[&A] = UnknownSize;
      return;
    }
    const Term Offset = plain(A.Offset);
    const Term End = A.Length ? Offset + plain(A.Length) : Offset + A.Width;
    auto Within = [&](Term Start, Term Bytes) {
      return both(lessOrEqual(Start, Offset), lessOrEqual(End, Start + Bytes));
    };
    Term Inside = Within(Pool.constant(0), plain(Size));
    if (A.Member.Start)
      Inside = both(
          Inside, Within(plain(A.Member.Start), Pool.constant(A.Member.Bytes)));
    if (!Inside.isTrue() &&
        !Logic.implies(withProducts(happens(A), Offset), Inside))
      Open[&A] = whyUnbounded(A, plain(Size));
  }

  /// \p T in another thread, at another time and, unless \p SameBlock, another
  /// block.
  Term elsewhere(Term T, bool SameBlock) {
    return rewrite(T, [&](Term Part) -> Term {
      const Symbol *Var = Part.symbol();
      const bool Differs = Var ? Part.has(OnThread | OnDeviceLoop) ||
                                     (Part.has(OnBlock) && !SameBlock)
                               : Part.is(Op::Load) || Part.is(Op::Untracked) ||
                                     Part.is(Op::AtomicResult);
      if (!Differs)
        return {};
      Term &Twin = Twins[Part];
      if (!Twin)
        Twin = Pool.variable({.Kind = Role::ThreadIdx,
                              .Values = Part.range(),
                              .Traits = OnThread});
      return Twin;
    });
  }

  void proveApart(const Access &A, const Access &B) {
    if (Open.contains(&A) && Open.contains(&B))
      return;
    const bool SameBlock = isShared(A);
    llvm::SmallVector<Term, 6> Same;
    // Atomics of any scope are safe from each other within a block.
    const llvm::ArrayRef<Term> Threads =
        areAtomic(A, B) ? llvm::ArrayRef<Term>() : K.ThreadIdx;
    for (const Term Index : llvm::concat<const Term>(Threads, K.BlockIdx))
      Same.push_back(equal(Index, elsewhere(Index, SameBlock)));
    const Term Distance =
        elsewhere(plain(B.Offset), SameBlock) - plain(A.Offset);
    const Term Meet = allOf(Pool, {happens(A), elsewhere(happens(B), SameBlock),
                                   negation(allOf(Pool, Same)),
                                   less(Distance, Pool.constant(A.Width)),
                                   less(Pool.constant(-B.Width), Distance)});
    if (Logic.isImpossible(withProducts(Meet, Distance)))
      return;
    for (const Access *Either : {&A, &B})
      Open.try_emplace(Either, Distance.has(OnData) || A.Offset.has(OnData)
                                   ? FromData
                                   : MayRace);
  }

  const KernelRun &Run;
  const KernelTrace &K;
  TermPool &Pool;
  OpenQuestions &Open;
  Scenario World;
  llvm::DenseMap<Term, Term> Known, Twins;
  llvm::DenseMap<const Access *, Term> Happens;
  Solver Logic{MostQueries * Run.Host.Budget};
};

} // namespace

OpenQuestions prove(const KernelRun &Run) {
  OpenQuestions Open;
  const Exploration &Explored = Run.explored();
  llvm::DenseMap<const Object *, llvm::StringRef> BeyondProof;
  for (const Access *A : Run.Shape.Accesses)
    if (const llvm::StringRef Why =
            A->Target ? whyBeyondProof(*A, Run.Shape.HasUnknownBarrier) : "";
        !Why.empty())
      BeyondProof.try_emplace(&A->Target->bytes(), Why);
  for (const Access *A : Run.Shape.Accesses) {
    if (!Run.Code.Complete || Explored.Shapes.empty())
      Open[A] = Run.Code.Complete ? NoLaunch : Unfinished;
    else if (A->Target && BeyondProof.contains(&A->Target->bytes()))
      Open[A] = BeyondProof.lookup(&A->Target->bytes());
  }
  const auto Waits = Run.Code.Events.of<DependencyWait>();
  for (const Access *A : Run.Shape.Accesses)
    if (isGlobal(*A) && (Waits.empty() ? Run.Site.Overlaps
                                       : A->Index < Waits.back()->Index ||
                                             !Waits.back()->Guard.isTrue()))
      Open.try_emplace(A, Overlapped);
  for (const auto &Shape : Explored.Shapes) {
    Prover Proofs(Run, *Shape, Open);
    Proofs.proveShared();
    Proofs.proveGlobal();
  }
  return Open;
}

} // namespace cudatidy
