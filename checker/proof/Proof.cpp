#include "proof/Proof.h"

#include "logic/Rewrite.h"
#include "proof/Footprints.h"
#include "proof/Products.h"

namespace cudatidy {
namespace {

constexpr int64_t Budget = 200'000'000;
constexpr unsigned MostQueries = 256;

constexpr llvm::StringLiteral Unfinished =
    "the kernel is over its budget, or did not parse";
constexpr llvm::StringLiteral NoLaunch = "no valid launch was found";
constexpr llvm::StringLiteral Unmodelled =
    "inline PTX or a library uses the memory too";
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
    Replay R(Run.Shape, World, /*WithValues=*/false, Budget);
    if (!R.run({}, watchFootprints(R, Left).get())) {
      for (const Access *A : Run.Shape.Accesses)
        if (isShared(*A))
          Open.try_emplace(A, Unfinished);
      return;
    }
    for (const Access *A : Left.Bounds)
      proveBounds(*A);
    for (const auto &[A, B] : Left.Pairs)
      proveApart(*A, *B);
  }

  void proveGlobal() {
    for (const Access *A : Run.Shape.Accesses)
      if (isGlobal(*A))
        proveBounds(*A);
    for (const Access *A : Run.Shape.Accesses)
      for (const Access *B : Run.Shape.Accesses)
        if (isGlobal(*A) && A->Target == B->Target && A->Index <= B->Index &&
            (A->writes() || B->writes()) &&
            (A->How != Access::Mode::Atomic || B->How != Access::Mode::Atomic))
          proveApart(*A, *B);
  }

private:
  /// \p T for this block, with no wrapping: that is cuda-index-overflow's
  /// matter.
  [[nodiscard]] Term plain(Term T) const {
    return substitute(substitute(idealised(T), Known), Known);
  }

  /// That \p A happens, in a thread that exists.
  [[nodiscard]] Term happens(const Access &A) const {
    llvm::SmallVector<Term, 8> Parts = {A.condition()};
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Parts.append({less(K.ThreadIdx[Axis], K.BlockDim[Axis]),
                    less(K.BlockIdx[Axis], K.GridDim[Axis])});
    // Facts that have nothing to do with it only cost time.
    llvm::SmallVector<Term, 8> Kept = conjuncts(plain(allOf(Pool, Parts)));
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
    const Term Inside = both(lessOrEqual(Pool.constant(0), Offset),
                             lessOrEqual(Offset + A.Width, plain(Size)));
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
    for (const Term Index : llvm::concat<const Term>(K.ThreadIdx, K.BlockIdx))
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
  Solver Logic{MostQueries};
};

} // namespace

OpenQuestions prove(const KernelRun &Run) {
  OpenQuestions Open;
  const Exploration &Explored = Run.explored();
  llvm::DenseSet<const Object *> Lent;
  for (const Access *A : Run.Shape.Accesses)
    if (A->Target && (A->How == Access::Mode::Opaque ||
                      (isShared(*A) && A->Target->Escaped)))
      Lent.insert(&A->Target->bytes());
  for (const Access *A : Run.Shape.Accesses) {
    if (!Run.Code.Complete || Explored.Shapes.empty())
      Open[A] = Run.Code.Complete ? NoLaunch : Unfinished;
    else if (A->Target && Lent.contains(&A->Target->bytes()))
      Open[A] = Unmodelled;
  }
  for (const auto &Shape : Explored.Shapes) {
    Prover Proofs(Run, *Shape, Open);
    Proofs.proveShared();
    Proofs.proveGlobal();
  }
  return Open;
}

} // namespace cudatidy
