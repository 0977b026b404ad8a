#pragma once

#include "findings/KernelRow.h"
#include "verdict/KernelRun.h"

namespace cudatidy {

/// The name of \p Kernel, with its template arguments.
std::string nameOf(const clang::FunctionDecl &Kernel);

/// The row of `--kernels` for \p Run.
KernelRow rowOf(const KernelRun &Run);

} // namespace cudatidy
