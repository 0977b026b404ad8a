// Finding a project's files, and reading its compile commands.
#pragma once

#include "driver/Check.h"

namespace cudatidy {

enum class FileKind : uint8_t { Cuda, Host, CudaHeader, Header, Other };
FileKind kindOf(llvm::StringRef Path);
inline bool isSource(FileKind Kind) { return Kind <= FileKind::Host; }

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

/// Reads the database, Ninja file or build log that \p Path names, or the
/// database in the folder \p Path.
llvm::Expected<Database> loadDatabase(llvm::StringRef Path);

/// \p Path made absolute against \p Folder, or the working folder, with links
/// resolved if it exists.
std::string realPath(llvm::StringRef Path, llvm::StringRef Folder = {});

/// The paths of what \p Folder holds, sorted, without hidden names.
std::vector<std::string> listFolder(llvm::StringRef Folder);

/// Whether \p Folder, found in a project, is worth searching for its sources.
bool holdsSources(const std::string &Folder);

/// How many folders the two paths start with alike.
size_t sharedFolders(llvm::StringRef A, llvm::StringRef B);

} // namespace cudatidy
