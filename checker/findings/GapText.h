#pragma once

#include "findings/ReportedGap.h"
#include "trace/Gap.h"

#include "llvm/ADT/StringRef.h"

namespace cudatidy {

/// \p Left in words, with no place or function yet.
ReportedGap describe(const Gap &Left);

/// The stable name of a kind, such as "opaque-call".
llvm::StringRef nameOf(Gap::Kind Is);

} // namespace cudatidy
