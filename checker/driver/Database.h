// Finding and reading compile_commands.json.
#pragma once

#include "driver/Check.h"

namespace cudatidy {

struct Database {
  std::string Path;
  /// In the order of their files. Commands that differ only in what they write
  /// count as one.
  std::vector<Job> Entries;
};

/// The nearest database: in \p Folder, in one of its build folders, or likewise
/// in a folder above it, as far as the root of a Git repository.
std::optional<std::string> findDatabase(llvm::StringRef Folder);

/// The root of the Git checkout that holds \p Folder, which is absolute.
std::optional<std::string> repositoryRoot(llvm::StringRef Folder);

/// Reads the database that \p Path names, or that lies in the folder \p Path.
llvm::Expected<Database> loadDatabase(llvm::StringRef Path);

/// \p Path made absolute against \p Folder, or the working folder, with links
/// resolved if it exists.
std::string realPath(llvm::StringRef Path, llvm::StringRef Folder = {});

/// The paths of what \p Folder holds, sorted, without hidden names.
std::vector<std::string> listFolder(llvm::StringRef Folder);

} // namespace cudatidy
