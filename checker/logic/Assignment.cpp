#include "logic/Assignment.h"

#include "llvm/ADT/STLExtras.h"

namespace cudatidy {

void Assignment::set(Term Variable, int64_t Value) {
  if (!Variable.symbol())
    return;
  Chosen[Variable] = Value;
  Unsettled.clear();
  const uint64_t Before = std::exchange(Changing, Variable.node()->Signature);
  if (Before != Changing)
    for (auto At = Settled.begin(); At != Settled.end(); ++At)
      if ((At->first.node()->Signature & Changing) != 0)
        Settled.erase(At);
}

int64_t Assignment::valueOf(Term T) const {
  if (T.is(Op::Const))
    return T.value();
  if (T.is(Op::Var))
    return variable(T);
  auto &Computed = (T.node()->Signature & Changing) != 0 ? Unsettled : Settled;
  if (const auto Known = Computed.find(T); Known != Computed.end())
    return Known->second;
  const int64_t Result = compute(T);
  Computed[T] = Result;
  return Result;
}

int64_t Assignment::variable(Term T) const {
  if (const auto Set = Chosen.find(T); Set != Chosen.end())
    return Set->second;
  const Symbol &Var = *T.symbol();
  if (Closed && T.has(OnInput) && !Var.Flow)
    return NoValue;
  switch (Var.Kind) {
  case Role::Input:
    return T.range().contains(OrdinarySize)
               ? OrdinarySize
               : T.range().clamp(static_cast<int64_t>(
                     std::bit_floor(static_cast<uint64_t>(T.range().High))));
  case Role::Address:
    // Far apart, aligned and not null.
    return (int64_t{T.id()} + 1) << 38;
  case Role::Window:
    return Var.Values.Low;
  case Role::Iteration:
    return T.has(Varying) ? NoValue : 0;
  case Role::Carried:
    return Var.Flow->Closed ? valueOf(Var.Flow->Closed) : NoValue;
  default:
    return NoValue;
  }
}

int64_t Assignment::compute(Term T) const {
  if (T.is(Op::Select)) {
    const int64_t Condition = valueOf(T[0]);
    return Condition == NoValue ? NoValue : valueOf(T[Condition != 0 ? 1 : 2]);
  }
  llvm::SmallVector<int64_t, 8> Operands;
  for (const Term Operand : T.operands())
    if (Operands.emplace_back(valueOf(Operand)) == 0 && T.is(Op::And))
      return 0;
  if (Operands.empty() || llvm::is_contained(Operands, NoValue))
    return NoValue;

  int64_t Result = T.value();
  switch (T.op()) {
  case Op::And:
    return 1;
  case Op::Sum:
    for (const auto [Part, Factor] : llvm::zip(Operands, T.coefficients()))
      Result = wrappingAdd(Result, wrappingMultiply(Part, Factor));
    return Result;
  case Op::Ratio:
  case Op::Apply:
    for (const int64_t Operand : Operands)
      Result = mix(Result, Operand);
    return Result;
  default:
    if (Operands.size() == 1)
      return computeUnary(T.op(), Operands[0], T.value());
    Result = Operands[0];
    for (const int64_t Operand : llvm::drop_begin(Operands))
      Result = computeBinary(T.op(), Result, Operand);
    return Result;
  }
}

} // namespace cudatidy
