#include "frontend/OutputFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace cudatidy {
namespace {

/// Where the links at \p Path lead, even if nothing is there yet.
std::string targetOf(std::filesystem::path Path) {
  std::error_code Failure;
  while (std::filesystem::is_symlink(Path, Failure))
    Path = Path.parent_path() / std::filesystem::read_symlink(Path, Failure);
  return Path;
}

/// LLVM's temporary files would replace each `%` of \p Path, so only the suffix
/// is left to it. The name starts like the file's, by which the cache knows its
/// own, but has room for the suffix however long that is.
std::string temporaryBeside(StringRef Path) {
  constexpr size_t KeptBytes = 64;
  SmallString<32> Suffix;
  fs::createUniquePath(".tmp-%%%%%%%%%%%%", Suffix, /*MakeAbsolute=*/false);
  const StringRef Name = sys::path::filename(Path);
  return (Path.drop_back(Name.size()) + Name.take_front(KeptBytes) + Suffix)
      .str();
}

/// Left to itself, the stream would end the program after a full disk.
std::error_code errorOf(raw_fd_ostream &Out) {
  const std::error_code Failure = Out.error();
  Out.clear_error();
  return Failure;
}

std::error_code replace(const std::string &Path, const fs::file_status &Old,
                        StringRef Content) {
  const std::string Temporary = temporaryBeside(Path);
  int File = 0;
  if (const std::error_code Failure =
          fs::openFileForWrite(Temporary, File, fs::CD_CreateNew))
    return Failure;
  if (fs::exists(Old)) {
    // Only root may give a file away, and not every file system has modes.
    std::ignore = fs::changeFileOwnership(File, Old.getUser(), Old.getGroup());
    std::ignore = fs::setPermissions(File, Old.permissions());
  }
  raw_fd_ostream Out(File, /*shouldClose=*/true);
  Out << Content;
  Out.close();
  std::error_code Failure = errorOf(Out);
  if (!Failure)
    Failure = fs::rename(Temporary, Path);
  if (Failure)
    std::ignore = fs::remove(Temporary);
  return Failure;
}

std::error_code stream(StringRef Path, StringRef Content) {
  std::error_code Failure;
  raw_fd_ostream Out(Path, Failure);
  if (Failure)
    return Failure;
  Out << Content;
  Out.flush();
  return errorOf(Out);
}

} // namespace

Error writeWhole(StringRef Path, StringRef Content) {
  fs::file_status Old;
  std::error_code Failure = fs::status(Path, Old);
  if (Path == "-" || fs::is_other(Old))
    Failure = stream(Path, Content);
  else if (fs::status_known(Old))
    Failure = replace(targetOf(Path.str()), Old, Content);
  return Failure ? createFileError(Path, Failure) : Error::success();
}

bool isReadOnly(StringRef Path) {
  const ErrorOr<fs::perms> Mode = fs::getPermissions(Path);
  return Mode && (!(*Mode & fs::all_write) || !fs::can_write(Path));
}

} // namespace cudatidy
