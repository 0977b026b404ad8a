#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <gtest/gtest.h>

namespace cudatidy::test {

/// Fails the test unless \p Text is strict JSON.
inline llvm::json::Value parsed(llvm::StringRef Text) {
  llvm::Expected<llvm::json::Value> Value = llvm::json::parse(Text);
  if (Value)
    return *Value;
  ADD_FAILURE() << toString(Value.takeError()) << " in " << Text.str();
  return nullptr;
}

/// What lies at \p Path, such as "runs/0/tool": a string as it is, and anything
/// else as JSON.
inline std::string at(const llvm::json::Value &Root, llvm::StringRef Path) {
  const llvm::json::Value *Here = &Root;
  for (const llvm::StringRef Key : llvm::split(Path, '/')) {
    const llvm::json::Array *Items = Here->getAsArray();
    if (size_t Index = 0; Items && llvm::to_integer(Key, Index))
      Here = Index < Items->size() ? &(*Items)[Index] : nullptr;
    else
      Here = Here->getAsObject() ? Here->getAsObject()->get(Key) : nullptr;
    if (!Here)
      return "<missing>";
  }
  return Here->getAsString() ? Here->getAsString()->str()
                             : llvm::formatv("{0}", *Here).str();
}

} // namespace cudatidy::test
