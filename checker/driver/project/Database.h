// Finding a project's files, and reading its compile commands.
#pragma once

#include "driver/Check.h"
#include "frontend/CacheFolder.h"
#include "frontend/Folders.h"

namespace cudatidy {

enum class FileKind : uint8_t { Cuda, Host, CudaHeader, Header, Other };
FileKind kindOf(llvm::StringRef Path);
inline bool isSource(FileKind Kind) { return Kind <= FileKind::Host; }
inline bool isHeader(FileKind Kind) {
  return Kind == FileKind::CudaHeader || Kind == FileKind::Header;
}

/// They live as long as the database or the guesser that they come from.
using Units = llvm::SmallVector<const Job *>;

/// An entry is decoded when it is first asked for. Commands that differ only in
/// what they write count as one.
class Database {
public:
  Database() = default;
  Database(std::string Where,
           std::vector<clang::tooling::CompileCommand> Commands);
  /// From what `index` gave. Fails if links have changed where the entries, or
  /// those of the \p Named files, lead.
  static std::optional<Database> restore(std::string Where, CacheEntry Entry,
                                         llvm::ArrayRef<std::string> Named);

  [[nodiscard]] bool empty() const { return Files.empty(); }
  /// Their real paths, sorted.
  [[nodiscard]] llvm::ArrayRef<llvm::StringRef> files() const { return Files; }
  [[nodiscard]] llvm::ArrayRef<Job> entriesOf(llvm::StringRef File) const;
  /// In the order of their files.
  [[nodiscard]] Units entries() const;
  [[nodiscard]] llvm::ArrayRef<llvm::StringRef> index() const {
    return Stored.Parts;
  }

  std::string Path;
  /// Its key in the cache, if it has one.
  std::string Key;

private:
  void listFiles();

  CacheEntry Stored;
  std::vector<std::string> Texts; ///< The parts, unless they are cached.
  std::vector<llvm::StringRef> Files;
  mutable llvm::StringMap<std::vector<Job>> Decoded;
};

/// The nearest database: in \p Folder, in one of its build folders, or likewise
/// in a folder above it, as far as the root of a Git repository.
std::optional<std::string> findDatabase(llvm::StringRef Folder);

/// Clang's compile_flags.txt: the flags of every file under its folder.
struct FixedFlags {
  std::string Path;
  std::vector<std::string> Words;
};

/// The one that \p Path is, or that the folder \p Path has in place of a
/// database.
std::optional<FixedFlags> fixedFlagsAt(llvm::StringRef Path);
/// The nearest one above \p File, as far as the root of a Git repository.
std::optional<FixedFlags> findFixedFlags(llvm::StringRef File);

/// The root of the Git checkout that holds \p Folder, which is absolute.
std::optional<std::string> repositoryRoot(llvm::StringRef Folder);

/// Reads the database, Ninja file or build log that \p Path names, or the
/// database in the folder \p Path. With \p CacheDir, a database is parsed only
/// once; \p Named are the files that will be looked up in it.
llvm::Expected<Database> loadDatabase(llvm::StringRef Path,
                                      const std::string &CacheDir = "",
                                      llvm::ArrayRef<std::string> Named = {});

/// \p Path made absolute against \p Folder, or the working folder, with links
/// resolved if it exists.
std::string realPath(llvm::StringRef Path, llvm::StringRef Folder = {});

/// Likewise, but a link to a file keeps its own name, which says its language.
std::string spelledPath(llvm::StringRef Path);

/// Whether \p Folder, found in a project, is worth searching for its sources.
bool holdsSources(const std::string &Folder);

/// Whether a build system has configured \p Folder as its own.
bool holdsBuild(const std::string &Folder);

/// Whether \p Path is named as build folders are.
bool isBuildFolder(llvm::StringRef Path);

/// Whether \p Path is \p Folder or lies in it.
bool isUnder(llvm::StringRef Path, llvm::StringRef Folder);

/// How many folders the two paths start with alike.
size_t sharedFolders(llvm::StringRef A, llvm::StringRef B);

} // namespace cudatidy
