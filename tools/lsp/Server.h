// `cuda-tidy --lsp`.
#pragma once

#include "driver/UnitResult.h"

namespace cudatidy::lsp {

/// Checks one file as the command would. It is called in a process of its own,
/// which sees the editor's unsaved text.
using CheckFile =
    llvm::function_ref<UnitResult(const std::string &File, bool KernelRows)>;

/// Serves until the editor is done. Returns whether it ended in good order.
bool serve(CheckFile Check);

} // namespace cudatidy::lsp
