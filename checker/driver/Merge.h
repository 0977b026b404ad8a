// From what each unit reports to what the run does.
#pragma once

#include "driver/Run.h"
#include "driver/Task.h"

namespace cudatidy {

/// Adds to \p Result, once each, what \p Tasks report and no filter, comment or
/// baseline hides.
void mergeResults(llvm::ArrayRef<Task> Tasks, const RunSettings &Settings,
                  RunResult &Result);

} // namespace cudatidy
