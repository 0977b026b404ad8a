#include "evaluator/SharedAddresses.h"

#include "logic/Rewrite.h"

namespace cudatidy {
namespace {

/// Objects are told apart by their symbols, so all start here, well aligned.
constexpr int64_t WindowStart = 1024;
constexpr int64_t BlockDistance = int64_t{1} << 24;

/// A range of one value would be folded away, and the symbol with it.
Term windowSymbol(TermPool &Pool, int64_t Value, Object *Shared) {
  return Pool.variable({.Kind = Role::Window,
                        .Values = {Value, 2 * Value},
                        .Divisor = Value,
                        .Shared = Shared});
}

Term withUnit(Term T, Term Unit, int64_t Value) {
  return substitute(T, {{Unit, T.pool().constant(Value)}});
}

} // namespace

Term sharedAddress(Term Pointer) {
  Term Result;
  for (const Target &T : targetsOf(Pointer)) {
    if (!T.Pointee || T.Pointee->Where != Space::Shared)
      return Pointer;
    Term &Window = T.Pointee->Window;
    if (!Window)
      Window = windowSymbol(Pointer.pool(), WindowStart, T.Pointee);
    Result = Result ? select(T.Condition, Window + T.Offset, Result)
                    : Window + T.Offset;
  }
  return Result;
}

llvm::SmallVector<Term, 2> pointersBehind(Term Value) {
  // An address is some steps of arithmetic; a hash may be millions.
  constexpr unsigned MostSteps = 512;
  unsigned Steps = 0;
  llvm::SmallVector<Term, 2> Pointers;
  walk(Value, [&](Term T) {
    if (T.symbol() && T.symbol()->Shared)
      Pointers.push_back(T.symbol()->Shared->Address);
    return !T.is(Op::Load) && !T.is(Op::Apply) && ++Steps < MostSteps;
  });
  return Pointers;
}

Term asPointer(Term Address) {
  if (llvm::all_of(targetsOf(Address),
                   [](const Target &T) { return T.Pointee != nullptr; }))
    return Address;
  const llvm::SmallVector<Term, 2> Bases = pointersBehind(Address);
  if (Bases.size() == 1) {
    // Addresses are far too small to wrap.
    while ((Address.is(Op::Wrap) || Address.is(Op::WrapSigned)) &&
           Address.value() >= 32)
      Address = Address[0];
    return Bases[0] + (Address - soleObject(Bases[0])->Window);
  }
  // A choice between objects may lie under some arithmetic.
  for (const auto &[Part, Factor] :
       Linear(Bases.empty() ? Address : idealised(Address)).Parts) {
    if (Bases.empty() || Factor != 1 || !Part.is(Op::Select) ||
        pointersBehind(Part).size() != Bases.size())
      continue;
    const Term Rest = idealised(Address) - Part;
    const Term Then = asPointer(Part[1] + Rest),
               Else = asPointer(Part[2] + Rest);
    return Then && Else ? select(Part[0], Then, Else) : Term();
  }
  return {};
}

Term PeerAddresses::inBlock(Term Address, Term Rank) {
  if (!Unit)
    Unit = windowSymbol(Address.pool(), BlockDistance, nullptr);
  return withUnit(Address, Unit, 0) + (Unit * (Rank + 1));
}

Term PeerAddresses::takeRank(Term &Offset) const {
  if (!Unit || !mentions(Offset, [&](Term T) { return T == Unit; }))
    return {};
  const Term Own = withUnit(Offset, Unit, 0);
  // A loop's variable may hide the unit, so the rank is found from the value.
  const bool Hidden = mentions(Own, [&](Term T) { return T == Unit; });
  const Term Rank =
      Hidden ? Offset / BlockDistance : withUnit(Offset, Unit, 1) - Own;
  Offset = Hidden ? Offset % BlockDistance : Own;
  return Rank - 1;
}

} // namespace cudatidy
