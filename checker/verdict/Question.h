// Asks whether something goes wrong on the host, giving unknowns the benefit of
// the doubt.
#pragma once

#include "logic/Assignment.h"
#include "verdict/Levels.h"

#include "trace/HostRun.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudatidy {

struct Witness {
  Assignment Values;
  Term Case; ///< The choices that lead to it.
  Assumptions Assumes;

  void assume(Assumption Made, bool If = true) { Assumes.add(Made, If); }
  [[nodiscard]] Certainty sure() const { return certaintyOf(Assumes); }
};

/// Builds the condition for a fault from the subjects of a question.
using FaultCondition = llvm::function_ref<Term(llvm::ArrayRef<Term>)>;

/// Values with which \p Reached holds and \p IsFault holds of \p Subjects. Each
/// way that the code chooses the subjects is judged apart, and is `Possible` if
/// some positive, moderate sizes avoid the fault, unless those are the sizes of
/// the data that the user gives the launch \p Sized, or have stated ranges.
std::optional<Witness> findWitness(const HostRun &Run, Term Reached,
                                   llvm::ArrayRef<Term> Subjects,
                                   FaultCondition IsFault,
                                   const Launch *Sized = nullptr);

/// Values with which \p E happens where \p Also holds, which is a matter of the
/// branches taken. It is `Possible` if the two hang on different unknowns,
/// since code out of sight may keep those in step.
std::optional<Witness> findPath(const HostRun &Run, const Event &E,
                                Term Also = {});

} // namespace cudatidy
