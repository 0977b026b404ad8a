// Which unknowns are sizes, and which of those get no benefit of the doubt.
#pragma once

#include "trace/HostRun.h"

namespace cudatidy {

/// Whether \p T is an unknown that could be any size.
bool isSize(Term T);

/// The sizes in \p Terms, if the user supplies them all and the kernel of
/// \p Site works on so much data; otherwise none. They range over all that the
/// code's checks let through. A number that only tunes the launch does not.
std::vector<Term> dataSizesOf(llvm::ArrayRef<Term> Terms, const Launch &Site);

} // namespace cudatidy
