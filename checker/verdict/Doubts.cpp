#include "verdict/Doubts.h"

#include "logic/Rewrite.h"
#include "verdict/Sizes.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

using Kind = Fault::Kind;

constexpr size_t MostUnknowns = 12;
/// Keeps a size's remainder, whatever the block.
constexpr int64_t LargeIncrease = int64_t{1} << 22;
constexpr std::array<int64_t, MostUnknowns> Primes = {3,  5,  7,  11, 13, 17,
                                                      19, 23, 29, 31, 37, 41};

/// The terms that decide whether and where \p E happens.
void addTerms(const Event &E, const Launch &Site, std::vector<Term> &Terms) {
  Terms.push_back(E.Guard);
  for (const Loop *L = E.Inside; L; L = L->Inside)
    Terms.push_back(L->Continues);
  if (const auto *A = dyn_cast<Access>(&E))
    llvm::append_values(Terms, A->Offset, A->Length, A->Peer);
  else if (const auto *Wide = dyn_cast<Widening>(&E))
    Terms.push_back(Wide->Exact);
  else if (const auto *Operation = dyn_cast<WarpOperation>(&E))
    llvm::append_values(Terms, Operation->Mask, Operation->Source,
                        Operation->Width);
  else if (const auto *L = dyn_cast<Loop>(&E))
    Terms.push_back(L->Continues);
  llvm::erase(Terms, Term());
  if (llvm::any_of(Terms, [](Term T) {
        return mentions(T, Role::BlockIdx) || mentions(T, Role::Extent);
      }))
    llvm::append_range(Terms, Site.Grid);
}

std::vector<Term> inputsOf(llvm::ArrayRef<Term> Terms) {
  std::vector<Term> Found = unknownsOf(Terms);
  // A byte may be a count too, but a flag has been tried both ways already, and
  // a stated size gets no benefit of the doubt.
  llvm::erase_if(Found, [](Term T) {
    return !T.symbol() || T.symbol()->Kind != Role::Input ||
           comesFrom(Source::Stated, T) ||
           T.range().High < std::numeric_limits<int8_t>::max();
  });
  return Found;
}

/// Whether unknowns bear on \p Offsets only by how long loops run, as on the
/// stage that a ring has come to.
bool onlyCountRounds(llvm::ArrayRef<Term> Offsets) {
  bool Only = true;
  walk(Offsets, [&](Term T) {
    Only &= !isFree(T);
    return T.range() != Range::boolean() || !T.has(OnDeviceLoop);
  });
  return Only;
}

/// What \p Offset divides by.
std::vector<Term> divisorsIn(Term Offset) {
  std::vector<Term> Divisors;
  walk(Offset, [&](Term T) {
    if (T.is(Op::Div) || T.is(Op::Mod))
      Divisors.push_back(T[1]);
    return true;
  });
  return Divisors;
}

/// The unknowns that \p Terms divide, mask or shift by.
std::vector<Term> divisorsOf(llvm::ArrayRef<Term> Terms) {
  std::vector<Term> Operands;
  walk(Terms, [&](Term T) {
    if (T.is(Op::Div) || T.is(Op::Mod) || T.is(Op::Shr))
      Operands.push_back(T[1]);
    else if (T.is(Op::BitAnd) || T.is(Op::Min) || T.is(Op::Select))
      llvm::append_range(Operands, T.operands());
    return true;
  });
  return inputsOf(Operands);
}

/// Whether \p F rests on how unknowns relate to each other, which code out of
/// sight may settle.
bool isBeyondJudging(const Fault &F, llvm::ArrayRef<Term> Terms) {
  constexpr size_t FewUnknowns = 4;
  if (F.Is == Kind::OutOfBounds && isGlobal(F.access()) && !F.target()->Decl)
    return F.World->TriedBlock || inputsOf(Terms).size() > FewUnknowns ||
           !inputsOf(divisorsIn(F.access().Offset)).empty();
  return F.Is == Kind::Race && F.Block != F.OtherBlock &&
         (inputsOf(Terms).size() > FewUnknowns || !divisorsOf(Terms).empty());
}

Doubt all(llvm::ArrayRef<Term> Unknowns, int64_t Value) {
  Doubt Result;
  for (const Term Unknown : Unknowns)
    Result.emplace_back(Unknown, Value);
  return Result;
}

/// Strides are wide enough, and no two unknowns are equal by chance.
std::vector<Doubt> aboutRace(const KernelRun &Run, const Fault &F,
                             llvm::ArrayRef<Term> Offsets) {
  std::vector<Term> Bounds;
  llvm::append_range(Bounds,
                     llvm::concat<const Term>(Run.Site.Grid, Run.Site.Block));
  const std::vector<Term> Counts = inputsOf(Bounds);
  const std::vector<Term> Divisors = divisorsOf(Offsets);
  Doubt WideStrides, AllDifferent;
  std::vector<Doubt> Doubts;
  for (const auto [Unknown, Prime] : llvm::zip(inputsOf(Offsets), Primes)) {
    const int64_t Now = F.World->Values.valueOf(Unknown);
    if (!llvm::is_contained(Counts, Unknown) &&
        !llvm::is_contained(Divisors, Unknown))
      WideStrides.emplace_back(Unknown,
                               (LargeIncrease + Prime * Prime * 1024) * Prime);
    AllDifferent.emplace_back(Unknown, Now * Prime);
    Doubts.push_back({{Unknown, Now + LargeIncrease}});
  }
  Doubts.insert(Doubts.begin(), {WideStrides, AllDifferent});
  for (const Term Divisor : Divisors)
    for (const int64_t Value : {int64_t{1}, LargeIncrease}) {
      Doubt Changed = WideStrides;
      Changed.emplace_back(Divisor, Value);
      Doubts.push_back(std::move(Changed));
    }
  return Doubts;
}

/// Counts and bytes that come from out of sight are whatever they have to be,
/// and a number of rounds is not odd or even by chance.
std::optional<std::vector<Doubt>> aboutBarrier(const KernelRun &Run,
                                               const Fault &F) {
  std::vector<Term> Operands, Conditions;
  for (const Event &E : Run.Code.Events.all()) {
    if (const auto *Step = dyn_cast<Mbarrier>(&E);
        Step && Step->Value && !Step->waits())
      Operands.push_back(Step->Value);
    else if (const auto *Meeting = dyn_cast<Rendezvous>(&E))
      llvm::append_values(Operands, Meeting->Id, Meeting->Count);
    if (involvesOtherWarps(E))
      addTerms(E, Run.Site, Conditions);
  }
  if (F.World->Uneven != Scenario::Remainder::None)
    return std::vector<Doubt>();
  llvm::append_range(Conditions, Operands);
  const std::vector<Term> Unknowns = inputsOf(Conditions);
  if (Unknowns.size() > MostUnknowns || inputsOf(Operands).size() > 1 ||
      llvm::any_of(Unknowns, hasUnfollowedResult))
    return std::nullopt;
  std::vector<Doubt> Doubts(Unknowns.empty() ? 0 : 1);
  for (const Term Unknown : Unknowns)
    Doubts.front().emplace_back(Unknown,
                                3 * F.World->Values.valueOf(Unknown) / 4);
  for (const Term Unknown : inputsOf(Operands))
    for (int64_t Value = 1; Value <= MaxThreadsPerBlock; Value *= 2)
      Doubts.push_back({{Unknown, Value}});
  return Doubts;
}

/// Buffers are as large as they need to be, and offsets and counts as small.
std::vector<Doubt> aboutExtent(const Launch &Site, const Fault &F,
                               llvm::ArrayRef<Term> Unknowns,
                               llvm::ArrayRef<Term> Capacities) {
  const Assignment &Values = F.World->Values;
  // Any grid covers a size that is small enough. That excuses only a fixed
  // grid, which was chosen for the sizes that occur.
  const bool Covers = (F.Is == Kind::Uncovered || F.Is == Kind::NotWritten) &&
                      !inputsOf(Site.Grid).empty();
  Doubt LargeBuffers, NoOffsets, AllSmall, SmallMargins;
  std::vector<Doubt> Doubts;
  for (const Term Unknown : Unknowns) {
    const int64_t Now = Values.valueOf(Unknown);
    const bool Sizes = llvm::is_contained(Capacities, Unknown);
    const bool Odd =
        F.World->Uneven != Scenario::Remainder::None && Now % 64 != 0;
    const int64_t Least = Odd ? Now % 64 : 2;
    const int64_t Small = Covers ? Now : Least;
    LargeBuffers.emplace_back(Unknown, Sizes ? Now + LargeIncrease : 1);
    NoOffsets.emplace_back(Unknown, Sizes ? Now : 0);
    AllSmall.emplace_back(Unknown, Sizes ? Small : 1);
    // With ones and zeros, a margin may leave nothing to run.
    SmallMargins.emplace_back(Unknown, Sizes ? Now : 4);
    Doubts.push_back({{Unknown, Now + LargeIncrease}});
    // That much more may wrap an index.
    if (Sizes)
      Doubts.push_back({{Unknown, Now + (4 * Assignment::OrdinarySize)}});
    Doubts.push_back({{Unknown, Sizes ? Small : 1}});
    // A count that is divided into warps or tiles needs some to leave a round.
    for (const int64_t Value :
         {int64_t{0}, int64_t{4}, 64 + (Now % 64), 256 + (Now % 256)})
      if (!Sizes && (Value <= 4 || Value < Now))
        Doubts.push_back({{Unknown, Value}});
  }
  Doubts.insert(Doubts.begin(),
                {LargeBuffers, NoOffsets, AllSmall, SmallMargins});
  return Doubts;
}

} // namespace

Unrelated unrelatedIn(const KernelRun &Run, const Fault &F) {
  if (F.Is != Kind::OutOfBounds)
    return {};
  const Access &A = F.access();
  std::vector<Term> Bounds = {A.Guard, Run.Site.condition(), Run.Code.Facts};
  llvm::append_range(Bounds,
                     llvm::concat<const Term>(Run.Site.Grid, Run.Site.Block));
  for (const Loop *L = A.Inside; L; L = L->Inside)
    Bounds.push_back(L->Continues);
  auto HasOwnSize = [&](Term Side, Term Other) {
    std::vector<Term> Rest = Bounds;
    Rest.push_back(Other);
    llvm::erase(Rest, Term());
    const std::vector<Term> Related = unknownsOf(Rest);
    return Side && llvm::any_of(inputsOf(Side), [&](Term T) {
             return isSize(T) && !llvm::is_contained(Related, T);
           });
  };
  return {HasOwnSize(A.Offset, A.Target->Size),
          HasOwnSize(A.Target->Size, A.Offset)};
}

std::optional<std::vector<Doubt>> doubtsAbout(const KernelRun &Run,
                                              const Fault &F) {
  std::vector<Term> Terms;
  if (F.isOfBarrier())
    return aboutBarrier(Run, F);
  if (F.isConflict())
    Terms = {F.access().Offset, llvm::cast<Access>(F.Other)->Offset};
  else
    addTerms(*F.At, Run.Site, Terms);
  if (F.Is == Kind::Uninitialised || F.Is == Kind::Aliased)
    for (const Access *A : Run.Shape.Accesses)
      if (A->writes() && isShared(*A) &&
          &A->Target->bytes() == &F.target()->bytes())
        addTerms(*A, Run.Site, Terms);
  std::vector<Term> Capacities;
  if (F.target() && F.target()->Size && !F.isConflict())
    Capacities.push_back(F.target()->Size);
  if (const auto *Moved = llvm::dyn_cast_if_present<Copy>(F.Other))
    Terms.push_back(Moved->Bytes);
  if (F.Is == Kind::Uncovered || F.Is == Kind::NotWritten ||
      F.Is == Kind::Collision)
    llvm::append_range(Capacities, Run.Site.Grid);
  llvm::append_range(Terms, Capacities);

  const std::vector<Term> Unknowns = inputsOf(Terms);
  const auto Choices = llvm::count_if(
      unknownsOf(Terms), [](Term T) { return T.range() == Range::boolean(); });
  if (F.Is == Kind::OutOfBounds && std::cmp_greater(Choices, MostUnknowns))
    return std::nullopt;
  if (Unknowns.empty() || F.World->Uneven == Scenario::Remainder::Empty ||
      (F.isConflict() && isShared(F.access()) && onlyCountRounds(Terms)))
    return std::vector<Doubt>();
  if (Unknowns.size() > MostUnknowns || isBeyondJudging(F, Terms))
    return std::nullopt;
  if (F.isConflict())
    return aboutRace(Run, F, Terms);
  switch (F.Is) {
  case Kind::PeerNotStarted:
  case Kind::PeerMayExit:
    return std::vector<Doubt>();
  case Kind::SkippedBarrier:
  case Kind::LaneAbsent:
  case Kind::SourceAbsent:
  case Kind::NotInMask:
  case Kind::Misaligned:
  case Kind::UnevenlyAligned: {
    // Where the code provides for a remainder, that is the case to judge.
    if (F.World->Uneven != Scenario::Remainder::None)
      return std::vector<Doubt>();
    std::vector<Doubt> Doubts = {all(Unknowns, 2 * Assignment::OrdinarySize),
                                 all(Unknowns, 1), all(Unknowns, WarpSize)};
    if (F.Is != Kind::NotInMask)
      Doubts.erase(Doubts.begin() + 1);
    for (const Term Unknown : Unknowns)
      for (const int64_t Value : {LargeIncrease, int64_t{0}})
        Doubts.push_back({{Unknown, Value}});
    return Doubts;
  }
  default:
    return aboutExtent(Run.Site, F, Unknowns, inputsOf(Capacities));
  }
}

} // namespace cudatidy
