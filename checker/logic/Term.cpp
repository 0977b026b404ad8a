#include "logic/Term.h"

#include "logic/Semantics.h"

#include <numeric>

namespace cudatidy {
namespace {

int64_t magnitude(Range R) {
  return R.Low == Range::Lowest ? Range::Highest : std::max(-R.Low, R.High);
}

Range quotientRange(Range A, Range B) {
  // A divisor is never 0 in a run that has a meaning.
  if (B.Low < 0)
    return magnitude(A) == Range::Highest ? Range{}
                                          : Range{-magnitude(A), magnitude(A)};
  const int64_t Least = std::max<int64_t>(B.Low, 1);
  const int64_t Most = std::max<int64_t>(B.High, 1);
  return {A.Low == Range::Lowest ? A.Low : A.Low / (A.Low < 0 ? Least : Most),
          A.High == Range::Highest ? A.High
                                   : A.High / (A.High < 0 ? Most : Least)};
}

Range remainderRange(Range A, Range B) {
  const int64_t Most = std::max<int64_t>(magnitude(B) - 1, 0);
  return {A.Low >= 0 ? 0 : std::max(A.Low, -Most),
          A.High <= 0 ? 0 : std::min(A.High, Most)};
}

Range bitwiseRange(Op Kind, Range A, Range B) {
  if (Kind == Op::BitAnd && (A.Low >= 0 || B.Low >= 0))
    return {0, std::min(A.Low >= 0 ? A.High : Range::Highest,
                        B.Low >= 0 ? B.High : Range::Highest)};
  const auto Width = static_cast<unsigned>(std::bit_width(static_cast<uint64_t>(
      std::max(std::max(A.High, ~A.Low), std::max(B.High, ~B.Low)))));
  if (A.Low >= 0 && B.Low >= 0)
    return Range::ofBits(std::max(Width, 1U), /*Signed=*/false);
  return Range::ofBits(Width + 1, /*Signed=*/true);
}

Range shiftRange(Op Kind, Range A, Range B) {
  const Range Count = {std::clamp<int64_t>(B.Low, 0, 62),
                       std::clamp<int64_t>(B.High, 0, 62)};
  if (Kind == Op::Shl)
    return A * Range{int64_t{1} << Count.Low, int64_t{1} << Count.High};
  return {A.Low < 0 && A.Low != Range::Lowest ? A.Low >> Count.Low
                                              : std::min<int64_t>(A.Low, 0),
          A.High == Range::Highest ? A.High
                                   : std::max<int64_t>(A.High >> Count.Low, 0)};
}

int64_t absolute(int64_t Value) {
  return Value == Range::Lowest ? 1 : std::abs(Value);
}

int64_t timesDivisor(int64_t A, int64_t B) {
  int64_t Result = 0;
  return __builtin_mul_overflow(A, B, &Result) ? A : Result;
}

int64_t divisorOf(const Node &N) {
  int64_t Result = 1;
  switch (N.Kind) {
  case Op::Const:
    return absolute(N.Value);
  case Op::Sum:
    Result = absolute(N.Value);
    for (const auto [Part, Factor] : llvm::zip(N.Operands, N.Coefficients))
      Result = std::gcd(Result, timesDivisor(absolute(Factor), Part.divisor()));
    return Result;
  case Op::Product:
    for (const Term Factor : N.Operands)
      Result = timesDivisor(Result, Factor.divisor());
    return Result;
  case Op::Select:
    return std::gcd(N.Operands[1].divisor(), N.Operands[2].divisor());
  case Op::Min:
  case Op::Max:
  case Op::Mod:
    return std::gcd(N.Operands[0].divisor(), N.Operands[1].divisor());
  case Op::Wrap:
  case Op::WrapSigned:
    return std::gcd(N.Operands[0].divisor(), int64_t{1} << N.Value);
  default:
    return 1;
  }
}

uint8_t ownTraits(Op Kind) {
  switch (Kind) {
  case Op::Load:
    return OnData;
  case Op::AtomicResult:
    return OnData | OnThread | OnBlock;
  case Op::Untracked:
    return OnInexact;
  case Op::Shuffle:
  case Op::Ballot:
    return OnThread;
  default:
    return 0;
  }
}

/// Whether a node's range is part of what it means, not derived.
bool declaresRange(Op Kind) {
  return Kind == Op::Sample || Kind == Op::Untracked || Kind == Op::Load ||
         Kind == Op::AtomicResult;
}

} // namespace

Range rangeOf(Op Kind, int64_t Value, llvm::ArrayRef<Range> Operands,
              llvm::ArrayRef<int64_t> Coefficients) {
  Range Result = Range::of(Kind == Op::Product ? 1 : Value);
  switch (Kind) {
  case Op::Const:
    return Result;
  case Op::Sum:
    for (const auto [Part, Factor] : llvm::zip(Operands, Coefficients))
      Result = Result + Part * Range::of(Factor);
    return Result;
  case Op::Product:
    for (const Range Factor : Operands)
      Result = Result * Factor;
    return Result;
  case Op::Div:
    return quotientRange(Operands[0], Operands[1]);
  case Op::Mod:
    return remainderRange(Operands[0], Operands[1]);
  case Op::Min:
  case Op::Max:
    return {computeBinary(Kind, Operands[0].Low, Operands[1].Low),
            computeBinary(Kind, Operands[0].High, Operands[1].High)};
  case Op::BitAnd:
  case Op::BitOr:
  case Op::BitXor:
    return bitwiseRange(Kind, Operands[0], Operands[1]);
  case Op::Shl:
  case Op::Shr:
    return shiftRange(Kind, Operands[0], Operands[1]);
  case Op::Wrap:
  case Op::WrapSigned:
    Result = Range::ofBits(Value, Kind == Op::WrapSigned);
    return Result.contains(Operands[0]) ? Operands[0] : Result;
  case Op::PopCount:
  case Op::FirstSet:
  case Op::BitLength:
    return {0, Range::ofBits(32, false).contains(Operands[0]) ? 32 : 64};
  case Op::AtMost:
  case Op::Equals:
  case Op::Below:
  case Op::Not:
  case Op::And:
    return Range::boolean();
  case Op::Select:
    return Operands[1].join(Operands[2]);
  case Op::Shuffle:
    return Operands[0];
  case Op::Ballot:
    return Range::ofBits(32, /*Signed=*/false);
  default:
    return {};
  }
}

bool TermPool::SameNode::isEqual(const Node *A, const Node *B) {
  auto IsMarker = [](const Node *N) {
    return N == getEmptyKey() || N == getTombstoneKey();
  };
  if (A == B || IsMarker(A) || IsMarker(B))
    return A == B;
  return A->Hash == B->Hash && A->Kind == B->Kind && A->Value == B->Value &&
         A->Operands == B->Operands && A->Coefficients == B->Coefficients &&
         (!declaresRange(A->Kind) || A->Values == B->Values);
}

Node &TermPool::allocate() {
  auto *N = new (Arena) Node;
  N->Id = Count++;
  N->Pool = this;
  return *N;
}

Term TermPool::constant(int64_t Value) {
  if (Value < 0 || Value >= std::ssize(SmallConstants))
    return make(Op::Const, {}, Value);
  Term &Known = SmallConstants[Value];
  return Known ? Known : Known = make(Op::Const, {}, Value);
}

Term TermPool::variable(Symbol Description) {
  const Symbol &Stored = Symbols.emplace_back(std::move(Description));
  Node &N = allocate();
  N.Kind = Op::Var;
  N.Var = &Stored;
  N.Values = Stored.Values;
  N.Divisor = Stored.Divisor;
  N.Traits = Stored.Traits;
  N.Depth = Stored.Depth;
  // A loop's variable stands for a recurrence that may hold any other.
  N.Signature =
      Stored.Flow ? ~uint64_t{0} : uint64_t{1} << (Symbols.size() % 64);
  return Term(&N);
}

Term TermPool::input(Range Values, std::string Name) {
  return variable({.Kind = Role::Input,
                   .Values = Values,
                   .Traits = OnInput,
                   .Name = std::move(Name)});
}

Term TermPool::result(Range Values) {
  return variable({.Kind = Role::Input,
                   .Values = Values,
                   .Traits = OnInput,
                   .From = Source::Result});
}

void TermPool::narrow(Term Variable, Range Values) {
  const_cast<Node *>(Variable.node())->Values = Variable.range().meet(Values);
}

Term TermPool::make(Op Kind, llvm::ArrayRef<Term> Operands, int64_t Value,
                    Range Values, llvm::ArrayRef<int64_t> Coefficients) {
  Node Key;
  Key.Kind = Kind;
  Key.Value = Value;
  Key.Values = Values;
  Key.Operands = Operands;
  Key.Coefficients = Coefficients;
  int64_t Hash = mix(Value, static_cast<int64_t>(Kind));
  for (const Term Operand : Operands)
    Hash = mix(Hash, Operand.id());
  for (const int64_t Factor : Coefficients)
    Hash = mix(Hash, Factor);
  Key.Hash = static_cast<unsigned>(Hash);
  if (const auto Known = Nodes.find(&Key); Known != Nodes.end())
    return Term(*Known);

  Node &N = allocate();
  N.Hash = Key.Hash;
  N.Kind = Kind;
  N.Value = Value;
  N.Operands = Operands.copy(Arena);
  N.Coefficients = Coefficients.copy(Arena);
  N.Traits = ownTraits(Kind);
  llvm::SmallVector<Range, 8> Ranges;
  for (const Term Operand : Operands) {
    N.Traits |= Operand.node()->Traits;
    N.Signature |= Operand.node()->Signature;
    N.Depth = std::max(N.Depth, Operand.depth());
    Ranges.push_back(Operand.range());
  }
  N.Values = rangeOf(Kind, Value, Ranges, Coefficients).meet(Values);
  N.Divisor = divisorOf(N);
  Nodes.insert(&N);
  return Term(&N);
}

} // namespace cudatidy
