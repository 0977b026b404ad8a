#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace cudatidy {

/// Says that the header \p Name was not found, and where to get it.
std::string describeMissing(llvm::StringRef Name);

} // namespace cudatidy
