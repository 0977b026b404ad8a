// Which of a preamble's headers use which names as macros.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <memory>

namespace cudatidy {

class Session;

/// A set of a preamble's headers: bit N stands for the Nth.
using HeaderSet = uint64_t;
constexpr size_t MaxPreambleHeaders = 64;

struct MacroUse {
  uint64_t NameHash = 0;
  HeaderSet Mention = 0; ///< A macro of this name would change these.
  HeaderSet Change = 0; ///< These leave the macro different than they found it.
};

/// Looks \p Name up in a table that `recordMacroUses` made.
MacroUse findMacroUse(llvm::StringRef Table, llvm::StringRef Name);

/// Watches \p S, whose main file includes one header a line, and sets \p Table
/// at the end of that file.
void recordMacroUses(Session &S, std::string &Table);

} // namespace cudatidy
