// The benefit of the doubt: other values of the unknowns that a fault must
// survive before it is believed.
#pragma once

#include "detectors/Fault.h"
#include "verdict/Planner.h"

namespace cudatidy {

/// New values for some unknowns.
using Doubt = std::vector<std::pair<Term, int64_t>>;

/// The doubts that bear on \p F; none if no unknown does. Nothing at all if the
/// unknowns are too many, or too entangled, to try.
std::optional<std::vector<Doubt>> doubtsAbout(const KernelRun &Run,
                                              const Fault &F);

/// The sides of an overrun that rest on a size which has nothing to do with the
/// other side, the launch or any test.
struct Unrelated {
  bool Index = false, Capacity = false;
};
Unrelated unrelatedIn(const KernelRun &Run, const Fault &F);

} // namespace cudatidy
