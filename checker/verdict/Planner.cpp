#include "verdict/Planner.h"

#include "logic/Rewrite.h"

namespace cudatidy {
namespace {

constexpr unsigned MostCases = 8;
constexpr int64_t LargestSize = int64_t{1} << 28;
/// Leaves a warp incomplete, but not a vector of up to eight elements.
constexpr int64_t UsualRemainder = 8;
constexpr int64_t UsualBlock = 256;
constexpr int64_t SmallSize = 64;
constexpr int64_t FewBlocks = 4;

/// \p T with the kernel's symbols for extents replaced by the launch's terms.
Term inHostTerms(Term T, const Launch &Site) {
  llvm::DenseMap<Term, Term> Extents;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Extents[Site.Run->BlockDim[Axis]] = Site.Block[Axis];
    Extents[Site.Run->GridDim[Axis]] = Site.Grid[Axis];
  }
  return substitute(T, Extents);
}

/// \p T with the variable of each sweep replaced by the choice of its values.
Term withSweeps(Term T) {
  return rewrite(T, [](Term Part) {
    const Recurrence *Flow = Part.symbol() ? Part.symbol()->Flow : nullptr;
    return Flow && Part == Flow->Current && Flow->Closed &&
                   Flow->Closed.is(Op::Select) && !Flow->Closed.has(Varying)
               ? Flow->Closed
               : Term();
  });
}

Term launchWide(Term Condition) {
  llvm::SmallVector<Term, 8> Parts = conjuncts(Condition);
  llvm::erase_if(Parts, [](Term Part) { return Part.has(Varying); });
  return allOf(Condition.pool(), Parts);
}

/// The blocks for a kernel that deals out roles by warps: the one that it asks
/// for, then whole warpgroups, then the rest.
std::vector<Triple> rowsOfWarps(int64_t Most, std::optional<int64_t> Bound) {
  std::vector<Triple> Rows;
  if (Bound)
    Rows.push_back({*Bound, 1, 1});
  for (const bool Warpgroups : {true, false})
    for (int64_t Threads = WarpSize; Threads <= Most; Threads += WarpSize)
      if (Threads != Bound && (Threads % (4 * WarpSize) == 0) == Warpgroups)
        Rows.push_back({Threads, 1, 1});
  return Rows;
}

/// How far a block is from those that people usually choose.
std::pair<int64_t, int64_t> oddness(const Triple &Block, bool ByWarps) {
  auto Bits = [](int64_t Value) -> int64_t {
    return std::bit_width(static_cast<uint64_t>(Value));
  };
  return {std::abs(Bits(volume(Block)) - Bits(UsualBlock)),
          std::abs(Bits(Block[0]) - Bits(ByWarps ? WarpSize : Block[1])) +
              Bits(Block[2])};
}

} // namespace

Planner::Planner(const KernelRun &Run)
    : Run(Run), Site(Run.Site), K(Run.Code), Pool(Site.Guard.pool()),
      Reached(launchWide(both(Site.condition(), inHostTerms(K.Facts, Site)))),
      KernelInputs(llvm::from_range, unknownsOf(Run.Shape.Places)) {
  std::vector<Term> Roots = Run.Shape.Places;
  llvm::append_values(Roots, Site.Grid[0], Site.Grid[1], Site.Grid[2]);
  Sizes = unknownsOf(Roots);
  llvm::append_range(Roots, Site.Block);
  Reached = bearingOn(Reached, Roots);
  llvm::erase_if(Sizes, std::not_fn(isSize));
  Ordinary = ordinarySize();
}

/// The largest round size at which products of sizes stay far from overflow.
int64_t Planner::ordinarySize() const {
  std::vector<Term> Roots = Run.Shape.Places;
  llvm::append_range(Roots, Site.Grid);
  llvm::DenseMap<Term, int64_t> Degrees;
  auto DegreeOf = [&](auto &Self, Term T) -> int64_t {
    if (!T.has(OnInput) || T.symbol() || T.range() == Range::boolean())
      return isSize(T) ? 1 : 0;
    if (const auto Known = Degrees.find(T); Known != Degrees.end())
      return Known->second;
    int64_t Degree = 0;
    for (const Term Operand : T.operands().drop_back(T.is(Op::Div) ? 1 : 0))
      Degree = T.is(Op::Product) ? Degree + Self(Self, Operand)
                                 : std::max(Degree, Self(Self, Operand));
    return Degrees[T] = Degree;
  };
  int64_t Degree = 0;
  for (const Term Root : Roots)
    Degree = std::max(Degree, DegreeOf(DegreeOf, Root));
  constexpr std::array<int64_t, 5> ByDegree = {4096, 4096, 1024, 256, 64};
  return ByDegree[std::min<int64_t>(Degree, ByDegree.size() - 1)];
}

/// Whether \p Extent is a bare unknown that the kernel's own code has no link
/// to.
bool Planner::isUnrelated(Term Extent) const {
  const Term Plain = idealised(Extent);
  return isFree(Plain) && !KernelInputs.contains(Plain) &&
         !comesFrom(Source::Stated, Plain);
}

Term Planner::isValid() const {
  llvm::SmallVector<Term, 16> Parts;
  const Term One = Pool.constant(1);
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Parts.append(
        {lessOrEqual(One, Site.Block[Axis]), lessOrEqual(One, Site.Grid[Axis]),
         lessOrEqual(Site.Grid[Axis], Pool.constant(MaxGridExtent[Axis]))});
  return launchWide(allOf(Pool, Parts));
}

Draft Planner::scaled(Draft D, int64_t Size) const {
  for (const Term Unknown : Sizes)
    D.World.Values.set(Unknown, Unknown.range().clamp(Size));
  D.OpenBlocks = Size > Assignment::OrdinarySize ? Size : FewBlocks;
  return D;
}

Draft Planner::withSmallData(Draft D) const {
  D.World.SmallData = true;
  walk(Run.Shape.Places, [&](Term T) {
    if ((T.is(Op::Equals) || T.is(Op::AtMost)) && T[0].is(Op::Sum) &&
        T[0].operands().size() == 2 && T.has(OnData))
      for (const Term Part : T[0].operands())
        if (isSize(Part) && !llvm::is_contained(unknownsOf(D.Goal), Part))
          D.World.Values.set(Part, 1);
    return T.has(OnData);
  });
  return D;
}

bool Planner::isModerate(const Assignment &Values) const {
  return llvm::all_of(Sizes, [&](Term Size) {
    return Range{0, LargestSize}.contains(Values.valueOf(Size));
  });
}

/// Finds values for \p D, trying smaller sizes if the host limits their
/// products.
bool Planner::solve(Draft &D, Term SharedBytes) const {
  const Term Bytes = idealised(SharedBytes);
  const bool Unlimited =
      isFree(Bytes) &&
      llvm::none_of(
          llvm::concat<const Term>(Site.Block, Site.Arguments),
          [&](Term T) { return llvm::is_contained(unknownsOf(T), Bytes); });
  for (const int64_t Size : {Ordinary, SmallSize}) {
    D = scaled(std::move(D), Size);
    // Dynamic shared memory that is out of sight is as large as it has to be.
    if (Unlimited)
      D.World.Values.set(Bytes, Bytes.range().clamp(LargestSize));
    if (adjust(D.World.Values, D.Goal) && isModerate(D.World.Values))
      return true;
  }
  // Options that are parsed in several steps defeat a local search.
  D = scaled(std::move(D), Ordinary);
  const std::optional<Assignment> Found = Logic.satisfy(D.Goal, D.World.Values);
  // Its numbers are arbitrary, and code out of sight may never give them.
  auto IsForced = [&](Term T) {
    return isSize(T) && comesFrom(Source::OutOfSight, T) &&
           Found->valueOf(T) != D.World.Values.valueOf(T);
  };
  if (!Found || !isModerate(*Found) ||
      llvm::any_of(unknownsOf(D.Goal), IsForced))
    return false;
  D.World.Values = *Found;
  return true;
}

std::vector<Draft> Planner::cases() const {
  std::vector<Draft> Drafts = casesUnder(Reached);
  if (!Drafts.empty())
    return Drafts;
  const std::vector<Term> OfBlock = unknownsOf(Site.Block);
  llvm::SmallVector<Term, 8> Parts = conjuncts(Reached);
  llvm::erase_if(Parts, [&](Term Part) {
    return !llvm::all_of(unknownsOf(Part), [&](Term T) {
      return llvm::is_contained(OfBlock, T);
    });
  });
  Drafts = casesUnder(allOf(Pool, Parts));
  for (Draft &D : Drafts)
    D.World.Approximate = true;
  return Drafts;
}

std::vector<Draft> Planner::casesUnder(Term Given) const {
  llvm::SmallVector<Term, 16> Subjects(Site.Block.begin(), Site.Block.end());
  // An extent that is chosen beside one from out of sight may be tied to it.
  const bool HalfOpen =
      llvm::any_of(Site.Block, [](Term T) { return isFree(idealised(T)); }) &&
      llvm::any_of(Site.Block, [](Term T) {
        return !T.constant() && !isFree(idealised(T));
      });
  llvm::append_range(Subjects, Site.Grid);
  const size_t Clamped = Subjects.size();
  Subjects.push_back(Site.SharedBytes);
  llvm::append_range(Subjects, Site.Arguments);
  llvm::transform(Subjects, Subjects.begin(), withSweeps);

  std::vector<Draft> Drafts;
  for (const Case &C :
       casesOf(Subjects, HalfOpen ? 1 : MostCases * Run.Host.Budget, Clamped)) {
    Draft D = scaled({}, Ordinary);
    D.World.Case = assuming(C.Condition, Given);
    D.Goal = allOf(Pool, {Given, D.World.Case, isValid()});
    if (llvm::any_of(conjuncts(D.World.Case), [&](Term Part) {
          return hasUnfollowedResult(Part) && !D.World.Values.satisfies(Part) &&
                 !Drafts.empty();
        }))
      continue;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      D.OpenBlock[Axis] = !C.Values[Axis].constant();
      D.OpenGrid[Axis] =
          isUnrelated(C.Values[3 + Axis]) || C.Values[3 + Axis].has(Varying);
    }
    if (!solve(D, C.Values[Clamped]))
      continue;
    // A `switch` on the block size settles it.
    for (auto [Open, Extent] : llvm::zip(D.OpenBlock, Site.Block))
      Open = Open &&
             !assuming(equal(idealised(Extent), D.World.Values.valueOf(Extent)),
                       idealised(D.Goal))
                  .isTrue();
    Drafts.push_back(std::move(D));
  }
  return Drafts;
}

/// An increase of \p Size that adds a block to the grid but does not fill it.
std::optional<int64_t> Planner::roundingStep(const Draft &D, Term Size) const {
  Assignment Values = D.World.Values;
  const int64_t Start = Values.valueOf(Size);
  auto Blocks = [&](int64_t Step) {
    Values.set(Size, Start + Step);
    return Triple{Values.valueOf(Site.Grid[0]), Values.valueOf(Site.Grid[1]),
                  Values.valueOf(Site.Grid[2])};
  };
  const Triple Exact = Blocks(0);
  for (const int64_t Step : {8, 4, 2, 1, 16, 32, 64, 128})
    if (Blocks(Step) > Exact && Blocks(Step) == Blocks(2 * Step))
      return Step;
  return std::nullopt;
}

/// Whether the kernel tests a thread's place in the grid against \p Size.
bool Planner::isGuardedAgainst(Term Size) const {
  return llvm::any_of(Run.Shape.Accesses, [&](const Access *A) {
    return llvm::any_of(conjuncts(A->Guard), [&](Term Part) {
      return Part.has(OnThread) && Part.has(OnBlock) &&
             !Part.has(OnDeviceLoop | OnData) && mentions(Part, [&](Term T) {
               return (T.is(Op::AtMost) || T.is(Op::Below)) &&
                      llvm::any_of(T.operands(), [&](Term Side) {
                        return Linear(idealised(Side)).coefficientOf(Size) != 0;
                      });
             });
    });
  });
}

std::vector<Draft> Planner::uneven(const Draft &D) const {
  using enum Scenario::Remainder;
  const std::optional<Scenario> Even = settle(D, blocks(D, false).front());
  if (!Even)
    return {};
  const std::vector<Term> InGrid = unknownsOf(Site.Grid);
  // One that is only tested rounds nothing, and there may be very many such.
  llvm::DenseSet<Term> Counted;
  walk(Site.Grid, [&](Term T) {
    Counted.insert(T);
    return T.range() != Range::boolean();
  });
  Draft Up = D;
  Draft Down = D;
  for (const Term Size : Sizes) {
    const int64_t Start = D.World.Values.valueOf(Size);
    const bool SetsGrid = llvm::is_contained(InGrid, Size);
    if (Size.symbol()->From == Source::Result)
      continue;
    if (const auto Step = Counted.contains(Size) ? roundingStep({*Even}, Size)
                                                 : std::nullopt) {
      Up.World.Values.set(Size, Start + *Step);
      Up.World.Uneven = RoundedUp;
    } else if ((SetsGrid || Even->TriedGrid) && isGuardedAgainst(Size)) {
      Draft &Changed = SetsGrid ? Down : Up;
      Changed.World.Values.set(Size, Start + UsualRemainder);
      Changed.World.Uneven = SetsGrid ? RoundedDown : Guarded;
    }
  }
  std::vector<Draft> Drafts;
  for (Draft *Changed : {&Up, &Down}) {
    // What the host compares those sizes with has to follow them.
    Term Goal = D.Goal;
    for (const Term Size : Sizes)
      if (const int64_t Value = Changed->World.Values.valueOf(Size);
          Value != D.World.Values.valueOf(Size))
        Goal = both(Goal, equal(Size, Value));
    Assignment Values = Changed->World.Values;
    if (Changed->World.Uneven == None || !adjust(Values, Goal) ||
        llvm::any_of(Sizes, [&](Term Size) {
          return Values.valueOf(Size) != Changed->World.Values.valueOf(Size);
        }))
      continue;
    Changed->World.Values = Values;
    Drafts.push_back(*Changed);
  }
  return Drafts;
}

std::vector<Draft> Planner::picked(const Draft &D) const {
  using enum Scenario::Pick;
  if (D.OpenBlock != std::array{true, false, false})
    return {};
  const Term Threads = Site.Block[0];
  const int64_t Most =
      std::min(idealised(Threads).range().High,
               K.launchBound().value_or(MaxThreadsPerBlock) /
                   D.World.Values.valueOf(Site.Block[1] * Site.Block[2]));
  llvm::SmallVector<std::pair<Scenario::Pick, int64_t>, 2> Picks;
  if (comesFrom(Source::Gpu, idealised(Threads)))
    Picks = {{Suggested, Most}};
  else if (!dataSizesOf(Threads, Site).empty())
    Picks = {{Largest, Most}, {Odd, WarpSize + 1}};
  // A kernel that needs many registers gets three quarters.
  if (Picks.size() == 1 && Most == MaxThreadsPerBlock)
    Picks.emplace_back(Suggested, Most / 4 * 3);
  std::vector<Draft> Drafts;
  for (const auto [Why, Count] : Picks) {
    Draft Changed = D;
    Changed.OpenBlock = {};
    Changed.World.Picked = Why;
    Changed.Goal = both(D.Goal, equal(Threads, Count));
    if (adjust(Changed.World.Values, Changed.Goal))
      Drafts.push_back(std::move(Changed));
  }
  return Drafts;
}

std::vector<Draft> Planner::atStatedEnds(const Draft &D) const {
  std::vector<Term> Roots = Run.Shape.Places;
  llvm::append_range(Roots, llvm::concat<const Term>(Site.Grid, Site.Block));
  std::vector<Term> Stated = unknownsOf(Roots);
  llvm::erase_if(Stated, [](Term T) { return !comesFrom(Source::Stated, T); });
  if (Stated.empty())
    return {};
  std::vector<Draft> Drafts = {D, D};
  for (const auto [Changed, End] :
       llvm::zip(Drafts, std::array{&Range::High, &Range::Low})) {
    Changed.World.LargeSizes = true;
    // The host's checks, or the limits on a launch, may stop it short.
    for (const Term Size : Stated)
      approach(Changed.World.Values, D.Goal, Size, Size.range().*End);
  }
  return Drafts;
}

std::optional<Draft> Planner::emptied(Draft D) const {
  if (Sizes.size() != 1 || unknownsOf(Site.Grid) != Sizes)
    return std::nullopt;
  Assignment &Values = D.World.Values;
  Values.set(Sizes.front(), 0);
  auto Wraps = [&](Term T) {
    const Term Bound = T.is(Op::Wrap) ? T[0] : T.is(Op::Below) ? T[1] : Term();
    return Bound && !Bound.has(Varying) && Values.valueOf(Bound) < 0;
  };
  if (!Values.satisfies(D.Goal) ||
      llvm::none_of(Run.Shape.Accesses,
                    [&](const Access *A) { return mentions(A->Guard, Wraps); }))
    return std::nullopt;
  D.World.Uneven = Scenario::Remainder::Empty;
  return D;
}

std::optional<Draft> Planner::reaching(const Draft &D, const Event &E) const {
  const Term Needed = launchWide(inHostTerms(launchWide(E.Guard), Site));
  if (D.World.Values.satisfies(Needed))
    return std::nullopt;
  Draft Changed = D;
  Changed.Goal = both(D.Goal, Needed);
  Changed.World.Case = both(D.World.Case, Needed);
  if (!adjust(Changed.World.Values, Changed.Goal) ||
      !isModerate(Changed.World.Values))
    return std::nullopt;
  return Changed;
}

std::vector<Triple> Planner::blocks(const Draft &D, bool Small) const {
  std::vector<Triple> All = {{1, 1, 1}};
  bool Tried = false;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    std::vector<int64_t> Extents = {1};
    if (!D.OpenBlock[Axis])
      Extents = {D.World.Values.valueOf(Site.Block[Axis])};
    else if (Run.Options.AssumedBlock)
      Extents = {(*Run.Options.AssumedBlock)[Axis]};
    else if (K.UsesThreadAxis[Axis])
      for (Tried = true; Extents.back() < MaxBlockExtent[Axis];)
        Extents.push_back(Extents.back() * 2);
    for (Triple Block : std::exchange(All, {}))
      for (const int64_t Extent : Extents) {
        Block[Axis] = Extent;
        All.push_back(Block);
      }
  }
  if (!Tried)
    return Small ? std::vector<Triple>() : All;
  const Triple Least = All.front();
  const int64_t Most = K.launchBound().value_or(MaxThreadsPerBlock);
  const bool IsRow = D.OpenBlock[0] && !K.UsesThreadAxis[1] &&
                     !K.UsesThreadAxis[2] && volume(Least) == 1;
  if (IsRow && Run.Shape.IsConcurrent)
    return Small ? std::vector<Triple>() : rowsOfWarps(Most, K.launchBound());
  llvm::erase_if(All, [&](const Triple &Block) {
    const int64_t Threads = volume(Block);
    if (Small)
      return Block != Least && Threads != WarpSize;
    // Narrow blocks of several dimensions are many, and add nothing.
    return Threads > Most || Threads < std::min(2 * WarpSize, Most) ||
           (D.OpenBlock[0] && K.UsesThreadAxis[0] && Block[0] < 4) ||
           (D.OpenBlock[2] && Block[2] > std::max(Block[0], Block[1]));
  });
  const bool ByWarps = !K.Events.of<WarpOperation>().empty();
  llvm::sort(All, [&](const Triple &A, const Triple &B) {
    return std::pair(oddness(A, ByWarps), B) <
           std::pair(oddness(B, ByWarps), A);
  });
  if (IsRow && !Small && !llvm::isPowerOf2_64(Most))
    All.insert(All.begin(), {Most, 1, 1});
  if (All.empty() && !Small)
    All.push_back(Least);
  return All;
}

std::optional<Scenario> Planner::settle(const Draft &D,
                                        const Triple &Block) const {
  if (llvm::any_of(Block,
                   [](int64_t Extent) {
                     return !Range{1, MaxThreadsPerBlock}.contains(Extent);
                   }) ||
      volume(Block) > MaxThreadsPerBlock)
    return std::nullopt;
  Scenario World = D.World;
  llvm::SmallVector<Term, 8> Goal = {D.Goal};
  // An extent from a loop or an opaque call has no term to hold to its value.
  auto Fix = [&](Term Extent, int64_t Value) {
    if (isFree(idealised(Extent)))
      World.Values.set(idealised(Extent), Value);
    if (!Extent.has(Varying))
      Goal.push_back(equal(Extent, Value));
  };
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Fix(Site.Block[Axis], Block[Axis]);
    (Run.Options.AssumedBlock ? World.AssumedBlock : World.TriedBlock) |=
        D.OpenBlock[Axis];
    if (!D.OpenGrid[Axis])
      continue;
    (Run.Options.AssumedGrid ? World.AssumedGrid : World.TriedGrid) = true;
    const int64_t Span =
        Ordinary +
        (World.Uneven == Scenario::Remainder::Guarded ? UsualRemainder : 0);
    World.Grid[Axis] =
        Block[Axis] == 1 || (Axis == 0 && !K.UsesThreadAxis[0])
            ? std::min(D.OpenBlocks, MaxGridExtent[Axis])
            : std::max<int64_t>(llvm::divideCeilSigned(Span, Block[Axis]), 2);
    if (!K.UsesBlockAxis[Axis])
      World.Grid[Axis] = 1;
    if (Run.Options.AssumedGrid)
      World.Grid[Axis] = (*Run.Options.AssumedGrid)[Axis];
    // The host's conditions may rule that extent out.
    if (const Term Extent = idealised(Site.Grid[Axis]);
        isFree(Extent) && !Run.Options.AssumedGrid) {
      approach(World.Values, D.Goal, Extent, World.Grid[Axis]);
      World.Grid[Axis] = World.Values.valueOf(Extent);
    }
    Fix(Site.Grid[Axis], World.Grid[Axis]);
  }
  if (!adjust(World.Values, allOf(Pool, Goal)))
    return std::nullopt;
  World.Block = Block;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (!D.OpenGrid[Axis])
      World.Grid[Axis] = World.Values.valueOf(Site.Grid[Axis]);
    if (!Range{1, MaxGridExtent[Axis]}.contains(World.Grid[Axis]))
      return std::nullopt;
  }
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    World.Values.set(K.BlockDim[Axis], World.Block[Axis]);
    World.Values.set(K.GridDim[Axis], World.Grid[Axis]);
  }
  return World;
}

} // namespace cudatidy
