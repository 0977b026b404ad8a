#include "trace/Rounds.h"

#include "logic/Assignment.h"
#include "logic/Rewrite.h"

#include <ranges>

namespace cudatidy {
namespace {

/// \p T in the given round of each loop, by its iteration.
Term inRounds(Term T, const llvm::DenseMap<Term, Term> &Rounds) {
  return rewrite(T, [&](Term Part) {
    const Recurrence *Flow = Part.symbol() ? Part.symbol()->Flow : nullptr;
    if (!Flow || Part != Flow->Current || !Flow->Closed)
      return Rounds.lookup(Part);
    const Term Value = inRounds(Flow->Closed, Rounds);
    return Value == Flow->Closed ? Part : Value;
  });
}

} // namespace

Term inLastRounds(Term T, const Event &E) {
  constexpr int64_t MostRounds = int64_t{1} << 31;
  llvm::DenseMap<Term, Term> Last;
  for (const Loop *L = E.Inside; L; L = L->Inside) {
    const Term Test = relativeTo(L->Continues, L->Guard);
    if (unknownsOf(Test) != std::vector{L->Iteration})
      continue;
    const auto Rounds = std::views::iota(int64_t{0}, MostRounds);
    const int64_t Count =
        *std::ranges::partition_point(Rounds, [&](int64_t Round) {
          Assignment Values;
          Values.set(L->Iteration, Round);
          return Round + 1 < MostRounds && Values.satisfies(Test);
        });
    if (Count > 0 && Count + 1 < MostRounds)
      Last[L->Iteration] = T.pool().constant(Count - 1);
  }
  return Last.empty() ? T : inRounds(T, Last);
}

Term guardSeenFrom(Term Guard, const Event &Earlier, const Event &Later) {
  llvm::DenseMap<Term, Term> First;
  for (const Loop *L = Earlier.Inside; L && !L->contains(Later); L = L->Inside)
    First[L->Iteration] = Guard.pool().constant(0);
  return First.empty() ? Guard : inRounds(Guard, First);
}

Term atStart(Term T, llvm::ArrayRef<Term> Kept) {
  return rewrite(idealised(T), [&](Term Part) -> Term {
    const Symbol *Var = Part.symbol();
    if (Var && Var->Kind == Role::Carried)
      return atStart(Var->Flow->Initial, Kept);
    const bool Counts =
        Var && (Var->Kind == Role::ThreadIdx || Var->Kind == Role::BlockIdx ||
                Var->Kind == Role::Iteration);
    return Counts && !llvm::is_contained(Kept, Part) ? Part.pool().constant(0)
                                                     : Term();
  });
}

} // namespace cudatidy
