// The actions that open a finding's picture or its reproducer.
#pragma once

#include "findings/Finding.h"

#include "llvm/Support/JSON.h"

namespace cudatidy::lsp {

/// For the server's capabilities.
llvm::json::Array exhibitCommands();

/// Those that \p F has. Each one's argument is `exhibitKey(F)`.
llvm::json::Array exhibitActions(const Finding &F);
llvm::json::Value exhibitKey(const Finding &F);

/// Writes what \p Command shows of \p F into a new temporary folder, and
/// returns the parameters of `window/showDocument` for it.
llvm::Expected<llvm::json::Object> writeExhibit(llvm::StringRef Command,
                                                const Finding &F);

} // namespace cudatidy::lsp
