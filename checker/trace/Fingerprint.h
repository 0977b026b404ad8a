#pragma once

#include "trace/HostRun.h"

namespace cudatidy {

/// A digest of all that a replay can learn from \p Run. Names and places in the
/// source are left out, since they only word a finding.
std::string fingerprintOf(const HostRun &Run);

} // namespace cudatidy
