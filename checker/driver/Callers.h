#pragma once

#include "driver/Task.h"

namespace cudatidy {

/// Gives \p T what its callers, which are done, pass to it.
void receiveCalls(Task &T);

} // namespace cudatidy
