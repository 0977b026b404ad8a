// Walking, rewriting and printing whole terms.
#pragma once

#include "logic/Term.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace cudatidy {

/// Calls \p Visit once on each subterm of \p Roots, parents first, and descends
/// where it returns true. A loop's variable leads on to its recurrence.
void walk(llvm::ArrayRef<Term> Roots, llvm::function_ref<bool(Term)> Visit);

/// Whether \p Wanted holds of a subterm of \p Root, as `walk` finds them.
bool mentions(Term Root, llvm::function_ref<bool(Term)> Wanted);
bool mentions(Term Root, Role Kind);

/// Whether \p T is an unknown that a search may choose: an input, or the round
/// of a host loop.
bool isFree(Term T);
inline bool comesFrom(Source From, Term T) {
  return T.symbol() && T.symbol()->From == From;
}
/// Whether \p Root rests on a result that may not take every value of its type.
bool hasUnfollowedResult(Term Root);
/// The free unknowns of \p Roots, oldest first.
std::vector<Term> unknownsOf(llvm::ArrayRef<Term> Roots);

/// The conjuncts of \p Condition that bear on the unknowns of \p Subjects,
/// directly or through each other.
Term bearingOn(Term Condition, llvm::ArrayRef<Term> Subjects);

/// The term with these parts, simplified. It is not a variable.
Term build(TermPool &Pool, Op Kind, llvm::ArrayRef<Term> New, int64_t Value,
           Range Values, llvm::ArrayRef<int64_t> Coefficients);

/// \p Root, simplified after swapping each subterm for which \p Replace returns
/// a term.
Term rewrite(Term Root, llvm::function_ref<Term(Term)> Replace);
Term substitute(Term Root, const llvm::DenseMap<Term, Term> &Replacements);

/// \p Root as it would be if 32-bit arithmetic never wrapped and no operand
/// were negative, with loop variables in closed form: what the author meant.
Term idealised(Term Root);

/// \p Value, with every choice in it that \p Known settles made.
Term decided(Term Value, Term Known);

/// One way that the choices inside some terms can go.
struct Case {
  Term Condition;
  llvm::SmallVector<Term, 8> Values;
};

/// Splits \p Values into at most \p Limit cases by the choices in them that are
/// made once for a launch. In the first \p Clamped values, a minimum or maximum
/// with a constant is a choice too.
std::vector<Case> casesOf(llvm::ArrayRef<Term> Values, unsigned Limit,
                          size_t Clamped = 0);

/// \p T in C's notation, for messages. Empty if it is long or has an unknown
/// without a name.
std::string spell(Term T);

} // namespace cudatidy
