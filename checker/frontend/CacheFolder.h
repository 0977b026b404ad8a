// A folder of cache entries that any number of processes may share.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MemoryBuffer.h"

#include <optional>

namespace cudatidy {

/// A name for the entry that is determined by \p Inputs.
std::string cacheKey(llvm::ArrayRef<std::string> Inputs);

/// Tells this build of the program from any other, on whichever machine it is.
/// Empty if the program cannot be found.
const std::string &programIdentity();

/// A list of byte strings, each aligned to 8 bytes.
struct CacheEntry {
  std::unique_ptr<llvm::MemoryBuffer> Storage;
  llvm::SmallVector<llvm::StringRef, 4> Parts;
  uint64_t Checksum = 0;
};

/// Nothing here fails: an entry that cannot be written or read is a miss.
class CacheFolder {
public:
  static constexpr uint64_t DefaultMaxBytes = 2ULL << 30;

  explicit CacheFolder(std::string Path, uint64_t MaxBytes = DefaultMaxBytes)
      : Path(std::move(Path)), MaxBytes(MaxBytes) {}

  /// Empty if the entry is missing or damaged.
  [[nodiscard]] std::optional<CacheEntry> load(llvm::StringRef Key) const;

  /// Replaces the entry atomically. Now and then, and after a large one, drops
  /// the least recently used entries that no longer fit.
  void store(llvm::StringRef Key, llvm::ArrayRef<llvm::StringRef> Parts) const;

  /// Calls \p Fill, after waiting a while for any process that is filling the
  /// same entry. Does not call it if the folder cannot be written.
  void whileLocked(llvm::StringRef Key, llvm::function_ref<void()> Fill) const;

private:
  [[nodiscard]] std::string fileOf(const llvm::Twine &Key) const;

  std::string Path;
  uint64_t MaxBytes;
};

} // namespace cudatidy
