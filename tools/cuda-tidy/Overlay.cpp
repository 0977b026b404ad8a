#include "Overlay.h"

#include "driver/Config.h"
#include "frontend/SourceFiles.h"

#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace cudatidy {
namespace {

Error standIn(const vfs::YAMLVFSEntry &Entry) {
  const auto Text = readSource(Entry.RPath);
  if (!Text)
    return createFileError(Entry.RPath, Text.getError());
  setUnsavedText(Entry.VPath, (*Text)->getBuffer().str());
  return Error::success();
}

} // namespace

Error applyOverlay(const std::string &Path) {
  auto Content = readSource(Path);
  if (!Content)
    return createFileError(Path, Content.getError());
  if (nestsTooDeeply((*Content)->getBuffer()))
    return createStringError(Path + ": it nests too deeply");
  // The parser prints what is wrong itself.
  const auto Overlay = vfs::RedirectingFileSystem::create(
      std::move(*Content), /*DiagHandler=*/nullptr, Path,
      /*DiagContext=*/nullptr, vfs::getRealFileSystem());
  if (!Overlay)
    return createStringError("--vfsoverlay: '" + Path + "' is not an overlay");
  SmallVector<vfs::YAMLVFSEntry> Entries;
  vfs::collectVFSEntries(*Overlay, Entries);
  for (const vfs::YAMLVFSEntry &Entry : Entries)
    if (Error Failure = standIn(Entry))
      return Failure;
  return Error::success();
}

} // namespace cudatidy
