#include "frontend/SourceFiles.h"

using namespace llvm;

namespace cudatidy {
namespace {

struct Unsaved {
  vfs::Status State;
  std::string Text;
};

class UnsavedFile : public vfs::File {
public:
  UnsavedFile(vfs::Status State, StringRef Text)
      : State(std::move(State)), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return State; }
  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t /*Size*/, bool /*NeedsTerminator*/,
            bool /*IsVolatile*/) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status State;
  StringRef Text;
};

std::deque<Unsaved> AllUnsaved;

class EditorView : public vfs::ProxyFileSystem {
public:
  EditorView() : ProxyFileSystem(vfs::createPhysicalFileSystem()) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    ErrorOr<vfs::Status> OnDisk = ProxyFileSystem::status(Path);
    if (const Unsaved *File = find(Path, OnDisk))
      return vfs::Status::copyWithNewName(File->State, Path);
    return OnDisk;
  }

  bool exists(const Twine &Path) override { return bool(status(Path)); }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    if (const Unsaved *File = AllUnsaved.empty()
                                  ? nullptr
                                  : find(Path, ProxyFileSystem::status(Path)))
      return std::make_unique<UnsavedFile>(
          vfs::Status::copyWithNewName(File->State, Path), File->Text);
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  static const Unsaved *find(const Twine &Path,
                             const ErrorOr<vfs::Status> &OnDisk) {
    for (const Unsaved &File : reverse(AllUnsaved))
      if (OnDisk ? OnDisk->equivalent(File.State)
                 : Path.str() == File.State.getName())
        return &File;
    return nullptr;
  }
};

} // namespace

void setUnsavedText(StringRef Path, std::string Text) {
  const ErrorOr<vfs::Status> OnDisk = vfs::getRealFileSystem()->status(Path);
  const vfs::Status State(
      Path, OnDisk ? OnDisk->getUniqueID() : vfs::getNextVirtualUniqueID(), {},
      0, 0, Text.size(), sys::fs::file_type::regular_file, sys::fs::all_read);
  AllUnsaved.push_back({State, std::move(Text)});
}

IntrusiveRefCntPtr<vfs::FileSystem> sourceFileSystem() {
  static const auto Files = makeIntrusiveRefCnt<EditorView>();
  return Files;
}

ErrorOr<std::unique_ptr<MemoryBuffer>> readSource(const Twine &Path) {
  // Opening a pipe or a device might never return.
  const ErrorOr<vfs::Status> State = sourceFileSystem()->status(Path);
  if (State && !State->isRegularFile())
    return std::make_error_code(State->isDirectory()
                                    ? std::errc::is_a_directory
                                    : std::errc::not_supported);
  return sourceFileSystem()->getBufferForFile(Path);
}

std::string sourceText(const Twine &Path) {
  const auto Content = readSource(Path);
  return Content ? (*Content)->getBuffer().str() : "";
}

} // namespace cudatidy
