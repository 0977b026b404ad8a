#pragma once

#include "trace/HostRun.h"

namespace cudatidy {

/// The events of \p Run, one a line, with each kernel's under its launch. It is
/// for people to read: fields that are empty, zero or false are left out.
std::string dumpOf(const HostRun &Run);

} // namespace cudatidy
