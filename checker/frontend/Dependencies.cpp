#include "frontend/Dependencies.h"

#include "frontend/SourceFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudatidy {
namespace {

constexpr uint64_t Missing = 0;
constexpr uint64_t NotAFile = 1;

uint64_t stateOf(StringRef Path) {
  if (!sourceFileSystem()->exists(Path))
    return Missing;
  const auto Content = readSource(Path);
  return Content ? xxh3_64bits((*Content)->getBuffer()) : NotAFile;
}

/// Notes a file before Clang reads it, so that an edit in between shows up as a
/// change next time.
class Recorder : public vfs::ProxyFileSystem {
public:
  explicit Recorder(Dependencies &Seen)
      : ProxyFileSystem(sourceFileSystem()), Seen(Seen) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    Seen.add(Path.str());
    return ProxyFileSystem::status(Path);
  }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    Seen.add(Path.str());
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  Dependencies &Seen;
};

} // namespace

void Dependencies::add(StringRef Path) {
  if (const auto [It, IsNew] = States.try_emplace(Path); IsNew)
    It->second = stateOf(Path);
}

bool Dependencies::exists(StringRef Path) {
  add(Path);
  return States.lookup(Path) != Missing;
}

bool Dependencies::isFile(StringRef Path) {
  return exists(Path) && States.lookup(Path) != NotAFile;
}

void Dependencies::merge(const Dependencies &Other) {
  for (const auto &[Path, State] : Other.States)
    States.try_emplace(Path, State);
}

bool Dependencies::areCurrent() const {
  Dependencies Now;
  return agreeWith(Now);
}

bool Dependencies::agreeWith(Dependencies &Now) const {
  return all_of(States, [&](const auto &Entry) {
    Now.add(Entry.first());
    return Now.States.lookup(Entry.first()) == Entry.second;
  });
}

std::vector<std::string> Dependencies::files() const {
  std::vector<std::string> Paths;
  for (const auto &[Path, State] : States)
    if (State != Missing && State != NotAFile)
      Paths.push_back(Path.str());
  sort(Paths);
  return Paths;
}

std::string Dependencies::serialize() const {
  std::string Bytes;
  for (const auto &[Path, State] : States)
    Bytes += utohexstr(State) + ' ' + Path.str() + '\0';
  return Bytes;
}

Dependencies Dependencies::deserialize(StringRef Bytes) {
  Dependencies Result;
  for (const StringRef Record : split(Bytes, '\0')) {
    const auto [Digits, Path] = Record.split(' ');
    if (uint64_t State = 0; !Digits.getAsInteger(16, State))
      Result.States[Path] = State;
  }
  return Result;
}

IntrusiveRefCntPtr<vfs::FileSystem> Dependencies::recorder() {
  return makeIntrusiveRefCnt<Recorder>(*this);
}

} // namespace cudatidy
