// Finds values that satisfy a condition, or shows that none do. Every effort is
// bounded by a count, so that answers never depend on the machine's load.
#pragma once

#include "logic/Assignment.h"

#include <memory>

namespace cudatidy {

/// Changes as few free unknowns of \p Values as it can, to numbers as round as
/// it can, until \p Goal holds. Says whether it got there.
bool adjust(Assignment &Values, Term Goal);

/// Moves \p Unknown towards \p Target, as far as \p Goal still holds.
void approach(Assignment &Values, Term Goal, Term Unknown, int64_t Target);

/// Lowers each of \p Unknowns in turn, to where \p Goal starts to hold.
void shrink(Assignment &Values, Term Goal, llvm::ArrayRef<Term> Unknowns);

class Solver {
public:
  static constexpr unsigned UsualQueries = 48;

  /// Z3 is asked at most \p MostQueries times.
  explicit Solver(unsigned MostQueries = UsualQueries);
  ~Solver();

  /// Values near \p Preferred on which \p Goal has been seen to hold. None
  /// means "impossible" or "not found". Z3 is asked only if \p Thorough.
  std::optional<Assignment> satisfy(Term Goal, const Assignment &Preferred = {},
                                    bool Thorough = true);

  /// Whether \p Condition is shown to hold for no values at all.
  bool isImpossible(Term Condition);
  /// Whether \p Premise is shown to imply \p Conclusion.
  bool implies(Term Premise, Term Conclusion) {
    return isImpossible(both(Premise, negation(assuming(Conclusion, Premise))));
  }

  /// Whether a question went unasked because the queries were used up.
  [[nodiscard]] bool isExhausted() const { return Exhausted; }

private:
  enum class Verdict : uint8_t { Possible, Impossible, Unknown };
  /// Asks Z3, and on `Possible` sets the unknowns in \p Model.
  Verdict decide(Term Condition, Assignment &Model);

  struct Backend;
  unsigned MostQueries;
  bool Exhausted = false;
  std::unique_ptr<Backend> Z3;
  llvm::DenseMap<Term, std::pair<Verdict, Assignment>> Answers;
};

} // namespace cudatidy
