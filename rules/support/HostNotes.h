// Words for the host's events.
#pragma once

#include "execution/StreamOrder.h"
#include "support/Notes.h"

namespace cudatidy {

/// "cudaMemcpy", "the kernel 'scale'" or "the host".
std::string actorOf(const Event &E);

/// Reports at \p E, with what \p Found needs and the calls that lead there.
FindingBuilder reportAt(Reporter &Report, const Event &E, const Witness &Found,
                        const llvm::Twine &Message,
                        llvm::ArrayRef<Term> Figures = {});

/// A framework's tensor whose memory \p Site is given, or null.
const Object *tensorOf(const Launch &Site);

/// Values with which both uses of \p H happen.
std::optional<Witness> witnessOf(const HostRun &Run, const Hazard &H);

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
