#pragma once

#include "findings/KernelRow.h"
#include "verdict/KernelRun.h"

namespace cudatidy {

/// The row of `--kernels` for \p Run.
KernelRow rowOf(const KernelRun &Run);

} // namespace cudatidy
