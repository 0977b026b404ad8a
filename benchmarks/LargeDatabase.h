#pragma once

#include "driver/Check.h"

#include "llvm/Support/JSON.h"

namespace cudatidy::benchmark {

void writeJson(const std::string &Path, const llvm::json::Value &Value);

/// Writes a database of \p Size entries in \p Folder, and returns its path.
/// Beyond \p Real, they are for made-up files that call each other.
std::string writeLargeDatabase(llvm::ArrayRef<Job> Real, size_t Size,
                               const std::string &Folder);

} // namespace cudatidy::benchmark
