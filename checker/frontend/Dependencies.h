// What a parse saw of the file system, so that its result can be reused.
#pragma once

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringMap.h"

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace cudatidy {

/// The content of every file that was read, and every path where none was
/// found: a header that appears at one of those would shadow another.
class Dependencies {
public:
  /// Notes what is at \p Path now, unless it has been noted.
  void add(llvm::StringRef Path);
  /// These two note \p Path likewise, and answer from what is noted.
  bool exists(llvm::StringRef Path);
  bool isFile(llvm::StringRef Path);
  void remove(llvm::StringRef Path) { States.erase(Path); }
  void merge(const Dependencies &Other);
  [[nodiscard]] bool contains(llvm::StringRef Path) const {
    return States.contains(Path);
  }

  /// The `xxh3_64bits` of what was at \p Path, one of `files`.
  [[nodiscard]] uint64_t checksumOf(llvm::StringRef Path) const {
    return States.lookup(Path);
  }

  /// Whether every path is still as noted. Compares content, not times.
  [[nodiscard]] bool areCurrent() const;

  /// Likewise, noting each path in \p Now and trusting what is noted there.
  [[nodiscard]] bool agreeWith(Dependencies &Now) const;

  /// The files that were there, sorted.
  [[nodiscard]] std::vector<std::string> files() const;

  [[nodiscard]] std::string serialize() const;
  static Dependencies deserialize(llvm::StringRef Bytes);

  /// The real file system, noting here each path that it is asked about.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> recorder();

private:
  llvm::StringMap<uint64_t> States;
};

} // namespace cudatidy
