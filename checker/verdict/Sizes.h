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

/// The unknowns of \p Terms, if the configuration states a range for each;
/// otherwise none.
std::vector<Term> statedSizesOf(llvm::ArrayRef<Term> Terms);

/// Whether, with \p Values, each buffer of \p Run is small enough for some GPU.
bool fitsSomeGpu(const HostRun &Run, const Assignment &Values);

} // namespace cudatidy
