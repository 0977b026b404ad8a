// Puts the model's events and witnesses into words.
#pragma once

#include "findings/Reporter.h"
#include "syntax/Syntax.h"
#include "verdict/KernelRun.h"

#include "llvm/Support/FormatVariadic.h"

namespace cudatidy {

using llvm::formatv;

Level levelOf(Certainty Sure);

/// "256" or "16 x 16".
std::string extentsText(const Triple &Extents);
/// With only the coordinates that \p Extents uses.
std::string positionText(const Triple &Position, const Triple &Extents);
/// "thread 5", "thread (3, 1)", and "of block 2" where it is not the first.
std::string threadText(const Scenario &World, int64_t Rank,
                       const Triple &Block = {});
inline std::string threadText(const Fault &F) {
  return threadText(*F.World, F.Thread, F.Block);
}
/// "reads", "writes" or "updates".
llvm::StringRef verbOf(const Access &A);
/// The type to count \p A's object in.
TypeRef unitOf(const Access &A);
/// "'tile[2][5]'", or "byte 6 of 'tile'" where no element starts there.
std::string elementText(const Access &A, int64_t Offset);
/// "128 elements", or bytes where \p A gives no element that divides them.
std::string capacityText(const Access &A, int64_t Bytes);
/// "'n' is 4,104 and 'm' is 8", for the named unknowns of \p Terms.
std::string valuesText(const Assignment &Values, llvm::ArrayRef<Term> Terms);

/// Where \p Later is, or is called from, in the innermost function that it
/// shares with \p Earlier: the place for a wait between them.
Place placeBetween(const Event &Later, const Event &Earlier);

/// Notes the calls that led to \p E, the innermost first.
void noteCalls(FindingBuilder &Finding, const Event &E);
/// Notes where \p O is declared or allocated.
void noteOrigin(FindingBuilder &Finding, const Object &O);
/// Notes which choices and which values of \p Terms' unknowns \p Found needs.
void noteWitness(FindingBuilder &Finding, const Event &At, const Witness &Found,
                 llvm::ArrayRef<Term> Terms);
/// Notes the launch, or what was assumed of it, and the values of the unknowns
/// that \p E depends on.
void noteLaunch(FindingBuilder &Finding, const KernelRun &Run,
                const Scenario &World, const Event &E);

/// Reports \p F at its event, with the calls and the launch that lead to it.
FindingBuilder reportFault(Reporter &Report, const KernelRun &Run,
                           const Fault &F, const llvm::Twine &Message);

/// Reports the conflict \p F, whose earlier access \p Other describes.
FindingBuilder reportConflict(Reporter &Report, const KernelRun &Run,
                              const Fault &F, const llvm::Twine &Message,
                              const llvm::Twine &Other);
/// The thread of the earlier access of \p F.
std::string otherThreadText(const Fault &F);
/// "'full[1]'", "named barrier 2" and the like, for the barrier of \p F.
std::string barrierText(const Fault &F);

/// The first of \p Faults for each object: one mistake shows at many accesses.
std::vector<const Fault *>
firstForEachObject(llvm::ArrayRef<const Fault *> Faults);

/// Whether a fault in shared memory comes of how its size suits the launch.
bool isSharedSizeFault(const KernelRun &Run, const Fault &F);

} // namespace cudatidy
