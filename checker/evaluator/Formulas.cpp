// Arrays of integers that a host loop computes from their indices. A kernel
// that loads from one gets an exact value, and not data that is made up.
#include "evaluator/Memory.h"
#include "logic/Rewrite.h"

namespace cudatidy {
namespace {

/// So many elements may have been stored to since the loop.
constexpr size_t MostExceptions = 4;

/// \p T in terms of the round of \p L alone; null if it rests on anything else
/// that differs between rounds.
Term byRound(Term T, const Loop &L) {
  T = rewrite(T, [&](Term Part) {
    const Recurrence *Flow = Part.symbol() ? Part.symbol()->Flow : nullptr;
    return Flow && Part.id() > L.Iteration.id() ? Flow->Closed : Term();
  });
  const bool Differs = mentions(T, [&](Term Part) {
    return (Part.symbol() && Part.id() > L.Iteration.id()) ||
           Part.is(Op::Untracked) || Part.is(Op::Apply);
  });
  return Differs ? Term() : T;
}

} // namespace

std::optional<Memory::Formula> Memory::filledBy(const Loop &L,
                                                const Object &Target,
                                                size_t JournalSize) const {
  const auto Changes =
      llvm::count_if(journal().drop_front(JournalSize), [&](const Change &C) {
        return C.Target == &Target &&
               (!C.Offset || Target.Held.Cells.contains(*C.Offset));
      });
  const auto Store = llvm::find_if(IndexedStores, [&](const IndexedStore &S) {
    return S.Target == &Target && S.JournalSize >= JournalSize;
  });
  if (Changes != 1 || Store == IndexedStores.end() || !Target.Size ||
      !relativeTo(L.Guard, Target.Birth).isTrue() ||
      !relativeTo(Store->Condition, L.Continues).isTrue())
    return std::nullopt;
  const int64_t Bytes = Store->Stored.Type.Bytes;
  const Term Value = byRound(Store->Stored.Value, L);
  const Term Last = idealised(Target.Size) / Bytes - 1;
  const Term Covers = substitute(idealised(relativeTo(L.Continues, L.Guard)),
                                 {{L.Iteration, Last}});
  if (!Value || idealised(Store->Offset) != L.Iteration * Bytes ||
      !Covers.isTrue())
    return std::nullopt;
  return Formula{L.Iteration, Value, Store->Stored.Type};
}

/// Null if \p From has no formula for this.
Term Memory::readFormula(Object &From, Term Offset, Scalar Type) {
  const auto Known = Formulas.find(From.Held.Version);
  if (Known == Formulas.end() || !Type.isInteger() ||
      Known->second.Type.Bytes != Type.Bytes ||
      Offset.divisor() % Type.Bytes != 0 ||
      (!Offset.constant() && From.Held.Cells.size() > MostExceptions))
    return {};
  const auto [Index, Element, Held] = Known->second;
  Term Value = reinterpreted(
      {substitute(Element, {{Index, Offset / Type.Bytes}}), Held}, Type);
  for (const auto &[At, Stored] : From.Held.Cells) {
    if (Stored.Type.Bytes != Type.Bytes)
      return {};
    Value = select(equal(Offset, At), reinterpreted(Stored, Type), Value);
  }
  if (KernelRun != 0)
    Described.insert(&From);
  return Value;
}

void Memory::copyFormula(const Target &To, const Target &From, Term Bytes) {
  if (!From.Pointee || !To.Pointee->Size || !To.Offset.isFalse() ||
      !From.Offset.isFalse() ||
      idealised(Bytes) != idealised(To.Pointee->Size) ||
      From.Pointee->Held.Cells.size() > (Bytes.constant() ? MostExceptions : 0))
    return;
  if (const auto Known = Formulas.find(From.Pointee->Held.Version);
      Known != Formulas.end())
    describe(*To.Pointee, Formula(Known->second));
}

} // namespace cudatidy
