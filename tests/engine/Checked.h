#pragma once

#include "verdict/KernelRun.h"

namespace cudatidy::test {

/// Parses and evaluates \p Source, and shows each of its launches to \p Visit.
void forEachKernel(const std::string &Source,
                   llvm::function_ref<void(const KernelRun &)> Visit);

} // namespace cudatidy::test
