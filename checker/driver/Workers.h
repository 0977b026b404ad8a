// Runs tasks in child processes, so that a crash in one loses no other.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>

namespace cudatidy {

/// Runs \p Task on each number below \p Count, each in a forked child with a
/// large stack and at most \p Parallel at once. As each ends, calls \p Done in
/// this process with what the task returned, or with how it died. Children do
/// not outlive this process, which must have no other threads.
void runInChildren(
    size_t Count, unsigned Parallel,
    llvm::function_ref<std::string(size_t)> Task,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace cudatidy
