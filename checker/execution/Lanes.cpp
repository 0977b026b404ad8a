#include "execution/Lanes.h"

#include "trace/Opaque.h"

namespace cudatidy {
namespace {

/// The stamp of what stays the same throughout a launch.
constexpr uint64_t Lasting = 1;
/// Looking a term up costs about as much as this many operations.
constexpr int64_t Overhead = 16;
/// Made-up integers lie between this and its double.
constexpr int64_t OrdinaryDatum = 2048;

int64_t datum(int64_t Hash, Range Values, const Scenario &World) {
  if (Values == Range::boolean())
    return (Hash & 1) ^ (World.SmallData ? 1 : 0);
  if (World.SmallData)
    return Hash % 3;
  const bool IsNarrow = Values.High < 2 * OrdinaryDatum;
  const int64_t Count = IsNarrow ? Values.High + 1 : OrdinaryDatum;
  return (IsNarrow ? 0 : OrdinaryDatum) +
         (World.MirroredData ? Count - 1 - (Hash % Count) : Hash % Count);
}

/// Calls \p Use with \p Kind as a compile-time constant, so that the loop over
/// the threads has no switch in it.
template <Op... Kinds, typename Function> void dispatch(Op Kind, Function Use) {
  ((Kind == Kinds ? Use(std::integral_constant<Op, Kinds>()) : void()), ...);
}

} // namespace

Lanes::Lanes(const KernelTrace &K, const Scenario &World,
             const llvm::DenseSet<Term> &PerBlock)
    : K(&K), World(&World), PerBlock(&PerBlock), Count(volume(World.Block)) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Column Position = Column::of(0);
    for (unsigned Rank = 0; Rank < Count && World.Block[Axis] > 1; ++Rank)
      Position.Each.push_back(coordinatesOf(Rank, World.Block)[Axis]);
    bind(K.ThreadIdx[Axis], Position);
  }
}

Lanes Lanes::fork() const {
  Lanes Copy(*K, *World, *PerBlock);
  for (const auto &[T, Held] : Index)
    if (T.symbol())
      Copy.slotAsItIs(T).Value = Held->Value;
  std::tie(Copy.Running, Copy.BlockSalt, Copy.Stamps, Copy.Clock) =
      std::tie(Running, BlockSalt, Stamps, Clock);
  return Copy;
}

void Lanes::enterBlock(const Triple &Position) {
  enterRound(0);
  Running = LaneSet::below(Count);
  BlockSalt = 0;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    bind(K->BlockIdx[Axis], World->Abstract && K->GridDim[Axis].constant() != 1
                                ? Column()
                                : Column::of(Position[Axis]));
    if (K->UsesBlockAxis[Axis])
      BlockSalt = mix(BlockSalt, Position[Axis]);
  }
}

void Lanes::enterRound(unsigned Depth) {
  Stamps.resize(Depth, Stamps.empty() ? Clock : Stamps.back());
  Stamps.push_back(++Clock);
}

uint64_t Lanes::stampOf(Term T) {
  if (!T.has(OnBlock | OnData | OnDeviceLoop))
    return Lasting;
  return Stamps[std::min<size_t>(T.depth(), Stamps.size() - 1)];
}

Lanes::Slot &Lanes::slotAsItIs(Term T) {
  Slot *&Known = Index[T];
  if (!Known)
    Known = &Slots.emplace_back();
  return *Known;
}

void Lanes::bind(Term Variable, const Column &Value) {
  if (!Variable.symbol())
    return;
  Slot &S = slotAsItIs(Variable);
  S.Value = Value;
  S.HasTruth = false;
  Work += Overhead + std::ssize(Value.Each);
}

Lanes::Slot &Lanes::slot(Term T) {
  Slot &S = slotAsItIs(T);
  Work += Overhead / 2;
  if (const uint64_t Now = stampOf(T); S.Stamp != Now) {
    S.Stamp = Now;
    S.HasTruth = false;
    if (!T.has(Varying))
      S.Value = Column::of(World->Values.valueOf(T));
    else if (!T.symbol())
      compute(T, S.Value);
  }
  return S;
}

std::pair<const LaneSet &, const LaneSet &> Lanes::truth(Term Condition) {
  Slot &S = slot(Condition);
  if (std::exchange(S.HasTruth, true))
    return {S.Holds, S.MayHold};
  S.Holds = S.MayHold = {};
  if (S.Value.isUniform()) {
    S.MayHold = S.Value.Same != 0 ? LaneSet::below(Count) : LaneSet();
    S.Holds = isHole(S.Value.Same) ? LaneSet() : S.MayHold;
    return {S.Holds, S.MayHold};
  }
  Work += Count;
  for (unsigned Rank = 0; Rank < Count; ++Rank) {
    const int64_t Value = S.Value.Each[Rank];
    S.Holds.warp(Rank / WarpSize) |= (Value > 0 ? 1U : 0U) << (Rank % WarpSize);
    S.MayHold.warp(Rank / WarpSize) |= (Value != 0 ? 1U : 0U)
                                       << (Rank % WarpSize);
  }
  return {S.Holds, S.MayHold};
}

void Lanes::merge(Column &To, const Column &From, const LaneSet &Where) const {
  To.Holes |= From.Holes;
  To.FromData |= From.FromData;
  if (To.isUniform() && From.isUniform() && To.Same == From.Same)
    return;
  To.Each.resize(Count, To.Same);
  Where.forEach([&](unsigned Rank) { To.Each[Rank] = From[Rank]; });
}

void Lanes::overwrite(Term T, int64_t Value, const LaneSet &Where) {
  Slot &S = slot(T);
  merge(S.Value, Column::of(Value), Where);
  S.HasTruth = false;
}

template <typename Function> void Lanes::apply(Column &Out, Function F) {
  Work += std::ssize(Out.Each);
  if (Out.Holes) {
    Out.Same = isHole(Out.Same) ? Out.Same : F(Out.Same);
    for (int64_t &Value : Out.Each)
      Value = isHole(Value) ? Value : F(Value);
    return;
  }
  Out.Same = F(Out.Same);
  for (int64_t &Value : Out.Each)
    Value = F(Value);
}

template <typename Function>
void Lanes::combine(Column &Out, const Column &With, Function F) {
  const bool Careful = Out.Holes || With.Holes;
  auto Checked = [&](int64_t A, int64_t B) {
    return isHole(std::min(A, B)) ? std::min(A, B) : F(A, B);
  };
  Out.FromData |= With.FromData;
  Out.Holes = Careful;
  if (Out.isUniform() && With.isUniform()) {
    Out.Same = Checked(Out.Same, With.Same);
    Out.Holes = isHole(Out.Same);
    return;
  }
  Work += Count;
  Out.Each.resize(Count, Out.Same);
  int64_t *const Values = Out.Each.data();
  const unsigned Size = Count;
  if (Careful) {
    for (unsigned Rank = 0; Rank < Size; ++Rank)
      Values[Rank] = Checked(Values[Rank], With[Rank]);
  } else if (const int64_t Same = With.Same; With.isUniform()) {
    for (unsigned Rank = 0; Rank < Size; ++Rank)
      Values[Rank] = F(Values[Rank], Same);
  } else {
    for (unsigned Rank = 0; Rank < Size; ++Rank)
      Values[Rank] = F(Values[Rank], With.Each[Rank]);
  }
}

void Lanes::choose(Term T, Column &Out) {
  const Column &Condition = (*this)[T[0]];
  const auto [Holds, MayHold] = truth(T[0]);
  const bool Always = Holds == LaneSet::below(Count);
  Out = (*this)[T[Always ? 1 : 2]];
  if (!Always && Holds.any())
    merge(Out, (*this)[T[1]], Holds);
  if (MayHold != Holds)
    merge(Out, Condition, MayHold - Holds);
  Out.FromData |= Condition.FromData;
  Work += 2 * std::ssize(Out.Each);
}

void Lanes::conjoin(Term T, Column &Out) {
  Out = Column::of(1);
  for (const Term Part : T.operands()) {
    const Column &With = (*this)[Part];
    if (With.isUniform() && With.Same == 0 && !With.FromData) {
      Out = With;
      return;
    }
    // False settles it, whatever the other operand is.
    const bool Holes = Out.Holes || With.Holes;
    Out.FromData |= With.FromData;
    Out.Holes = Holes;
    auto Both = [](int64_t A, int64_t B) {
      return A == 0 || B == 0 ? 0 : std::min(A, B);
    };
    if (!With.isUniform())
      Out.Each.resize(Count, Out.Same);
    Out.Same = Both(Out.Same, With.Same);
    for (unsigned Rank = 0; Rank < Out.Each.size(); ++Rank)
      Out.Each[Rank] = Both(Out.Each[Rank], With[Rank]);
    Work += std::ssize(Out.Each);
  }
}

void Lanes::exchange(Term T, Column &Out) {
  const Column &Value = (*this)[T[0]];
  if (Value.isUniform()) {
    Out = Value;
    return;
  }
  Out = (*this)[T[1]];
  Out.Each.resize(Count, Out.Same);
  Out.FromData |= Value.FromData;
  Out.Holes = false;
  for (int64_t &Source : Out.Each) {
    Source =
        Source >= 0 && std::cmp_less(Source, Count) ? Value[Source] : NoValue;
    Out.Holes |= isHole(Source);
  }
  Work += 2 * int64_t{Count};
}

void Lanes::vote(Term T, Column &Out) {
  const auto [Holds, MayHold] = truth(T[0]);
  Out = Column::of(0, (*this)[T[0]].FromData);
  Out.Holes = Holds != MayHold;
  for (unsigned Rank = 0; Rank < Count; ++Rank) {
    const unsigned Warp = Rank / WarpSize;
    Out.Each.push_back(Holds.warp(Warp) == MayHold.warp(Warp)
                           ? int64_t{Holds.warp(Warp) & Running.warp(Warp)}
                           : NoValue);
  }
  Work += Count;
}

void Lanes::invent(Term T, Column &Out) {
  if (World->Abstract) {
    Out = {};
    return;
  }
  const bool Salted = T.is(Op::AtomicResult) || PerBlock->contains(T);
  Out = Column::of(Salted ? mix(T.value(), BlockSalt) : T.value());
  for (const Term Operand : T.operands())
    combine(Out, (*this)[Operand], mix);
  // An element of a thread's array stands for all of it, so it would spread a
  // traced value too far.
  if (Out.Holes && isApplied("element", T)) {
    Out.Same = isHole(Out.Same) ? NoValue : Out.Same;
    std::ranges::replace_if(Out.Each, isHole, NoValue);
  }
  if (T.is(Op::Apply) || T.is(Op::Ratio))
    return;
  Out.FromData = true;
  const Range Values = T.range();
  // Nothing is compared with a float, so its whole hash can tell values apart.
  if (Values != Range{})
    apply(Out, [&](int64_t Hash) { return datum(Hash, Values, *World); });
}

void Lanes::arithmetic(Term T, Column &Out) {
  if (T.is(Op::Sum)) {
    Out = Column::of(T.value());
    // The uniform parts first, while adding them is one operation.
    for (const bool Uniform : {true, false})
      for (const auto [Part, Factor] :
           llvm::zip(T.operands(), T.coefficients()))
        if (const Column &With = (*this)[Part]; With.isUniform() == Uniform)
          combine(Out, With, [Factor = Factor](int64_t A, int64_t B) {
            return wrappingAdd(A, wrappingMultiply(B, Factor));
          });
    return;
  }
  Out = (*this)[T[0]];
  dispatch<Op::Wrap, Op::WrapSigned, Op::PopCount, Op::FirstSet, Op::BitLength,
           Op::AtMost, Op::Equals, Op::Not>(T.op(), [&](auto Kind) {
    apply(Out, [Value = T.value()](int64_t A) {
      return computeUnary(decltype(Kind)::value, A, Value);
    });
  });
  for (const Term Operand : T.operands().drop_front())
    dispatch<Op::Product, Op::Div, Op::Mod, Op::Min, Op::Max, Op::BitAnd,
             Op::BitOr, Op::BitXor, Op::Shl, Op::Shr, Op::Below>(
        T.op(), [&](auto Kind) {
          combine(Out, (*this)[Operand], [](int64_t A, int64_t B) {
            return computeBinary(decltype(Kind)::value, A, B);
          });
        });
  if (T.is(Op::Div) || T.is(Op::Mod) || T.is(Op::Shl) || T.is(Op::Shr))
    Out.Holes =
        Out.isUniform() ? isHole(Out.Same) : llvm::any_of(Out.Each, isHole);
}

void Lanes::compute(Term T, Column &Out) {
  Work += Overhead;
  switch (T.op()) {
  case Op::Select:
    choose(T, Out);
    break;
  case Op::And:
    conjoin(T, Out);
    break;
  case Op::Shuffle:
    exchange(T, Out);
    break;
  case Op::Ballot:
    vote(T, Out);
    break;
  case Op::Untracked:
    Out = {};
    break;
  case Op::Ratio:
  case Op::Apply:
  case Op::Sample:
  case Op::Load:
  case Op::AtomicResult:
    invent(T, Out);
    break;
  default:
    arithmetic(T, Out);
  }
}

} // namespace cudatidy
