#include "frontend/SourceFiles.h"

#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace cudatidy {
namespace {

enum class Refusal : uint8_t { NotRegular = 1, Utf16 };

class Refusals : public std::error_category {
  [[nodiscard]] const char *name() const noexcept override { return "source"; }
  [[nodiscard]] std::string message(int Code) const override {
    return Code == int(Refusal::Utf16) ? "it is UTF-16; save it as UTF-8"
                                       : "it is a pipe or a device";
  }
};

std::error_code failure(Refusal Why) {
  static const Refusals Category;
  return {int(Why), Category};
}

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
std::function<void(StringRef)> OnUse;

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
    const ErrorOr<vfs::Status> OnDisk = ProxyFileSystem::status(Path);
    if (const Unsaved *File = find(Path, OnDisk))
      return std::make_unique<UnsavedFile>(
          vfs::Status::copyWithNewName(File->State, Path), File->Text);
    // Opening a pipe or a device might never return.
    if (OnDisk && OnDisk->isOther() && Path.str() != "/dev/null")
      return failure(Refusal::NotRegular);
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
  if (OnUse)
    OnUse(Path.str());
  auto Content = sourceFileSystem()->getBufferForFile(Path);
  if (Content && hasUTF16ByteOrderMark({(*Content)->getBufferStart(),
                                        (*Content)->getBufferSize()}))
    return failure(Refusal::Utf16);
  return Content;
}

bool isSourceFile(StringRef Path) {
  if (OnUse)
    OnUse(Path);
  return sys::fs::is_regular_file(Path);
}

void watchSources(std::function<void(StringRef)> Watcher) {
  OnUse = std::move(Watcher);
}

std::string sourceText(const Twine &Path) {
  const auto Content = readSource(Path);
  return Content ? (*Content)->getBuffer().str() : "";
}

} // namespace cudatidy
