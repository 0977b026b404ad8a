// Words for the host's events.
#pragma once

#include "support/Notes.h"
#include "trace/Uses.h"

namespace cudatidy {

/// "cudaMemcpy", "the kernel 'scale'" or "the host".
std::string actorOf(const Event &E);

/// Reports at \p E, with what \p Found needs and the calls that lead there.
FindingBuilder reportAt(Reporter &Report, const Event &E, const Witness &Found,
                        const llvm::Twine &Message,
                        llvm::ArrayRef<Term> Figures = {});

/// Notes where the kernel makes \p U, if one does.
void noteKernelUse(FindingBuilder &Finding, const Use &U);

inline Place placeOf(const Event &In, const clang::Expr &Part) {
  return {In.At.Sources, Part.getSourceRange()};
}

/// Whether every event of \p Run that is written where \p E is satisfies
/// \p Agrees, so that one edit suits them all.
template <typename T, typename Predicate>
bool allAtSamePlace(const HostRun &Run, const T &E, Predicate Agrees) {
  return llvm::all_of(Run.Events.of<T>(), [&](const T *Other) {
    return Other->At != E.At || Agrees(*Other);
  });
}

} // namespace cudatidy
