#pragma once

#include "llvm/Support/JSON.h"

namespace cudatidy {

/// Parses \p Text whatever its encoding, and refuses nesting that would
/// overflow the parser's stack.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

/// What \p Convert makes of each of \p Items.
llvm::json::Array jsonArray(const auto &Items, auto Convert) {
  llvm::json::Array Result;
  for (const auto &Item : Items)
    Result.push_back(Convert(Item));
  return Result;
}

} // namespace cudatidy
