#include "frontend/CacheFolder.h"

#include "frontend/OutputFile.h"

#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace cudatidy {
namespace {

// An entry is its parts, each after its length and padded to whole words, and
// then a checksum of all that.
constexpr size_t Word = sizeof(uint64_t);

/// Longer than a header takes to build; a stopped process must not block us.
constexpr std::chrono::seconds LockPatience(60);
constexpr std::chrono::seconds PruneEvery(60);

std::string encode(ArrayRef<StringRef> Parts) {
  std::string Bytes;
  Bytes.reserve(sum_of(map_range(
      Parts, [](StringRef Part) { return Part.size() + (3 * Word); })));
  raw_string_ostream Out(Bytes);
  support::endian::Writer Words(Out, endianness::little);
  for (const StringRef Part : Parts) {
    Words.write<uint64_t>(Part.size());
    Out << Part;
    Out.write_zeros(alignTo(Part.size(), Word) - Part.size());
  }
  Words.write<uint64_t>(xxh3_64bits(Bytes));
  return Bytes;
}

std::optional<CacheEntry> decode(std::unique_ptr<MemoryBuffer> File) {
  StringRef Rest = File->getBuffer();
  if (Rest.empty() || Rest.size() % Word != 0)
    return std::nullopt;
  Rest = Rest.drop_back(Word);
  CacheEntry Entry{std::move(File), {}, support::endian::read64le(Rest.end())};
  if (xxh3_64bits(Rest) != Entry.Checksum)
    return std::nullopt;
  while (!Rest.empty()) {
    const uint64_t Size = support::endian::read64le(Rest.data());
    Entry.Parts.push_back(Rest.substr(Word, Size));
    Rest = Rest.substr(Word + alignTo(Entry.Parts.back().size(), Word));
  }
  return Entry;
}

} // namespace

std::string cacheKey(ArrayRef<std::string> Inputs) {
  BLAKE3 Hash;
  for (const std::string &Input : Inputs) {
    Hash.update(utostr(Input.size()) + ":");
    Hash.update(Input);
  }
  return toHex(Hash.final<16>(), /*LowerCase=*/true);
}

const std::string &programIdentity() {
  static const std::string Identity = []() -> std::string {
    auto Program = expectedToOptional(object::ObjectFile::createObjectFile(
        fs::getMainExecutable(nullptr, nullptr)));
    if (!Program)
      return "";
    const object::BuildIDRef Id = object::getBuildID(Program->getBinary());
    // Clang may be a shared library, which is updated by itself.
    return clang::getClangFullVersion() +
           (Id.empty() ? utostr(xxh3_64bits(Program->getBinary()->getData()))
                       : toHex(Id));
  }();
  return Identity;
}

/// LLVM's pruning touches only files with this prefix, whatever else the folder
/// holds. Lock files, and temporary ones that a kill left behind, have it too.
std::string CacheFolder::fileOf(const Twine &Key) const {
  return (Path + "/llvmcache-" + Key).str();
}

std::optional<CacheEntry> CacheFolder::load(StringRef Key) const {
  int File = 0;
  if (fs::openFileForRead(fileOf(Key), File))
    return std::nullopt;
  // Pruning goes by access time, which most file systems keep only roughly.
  std::ignore = fs::setLastAccessAndModificationTime(
      File, std::chrono::system_clock::now());
  auto Bytes = MemoryBuffer::getOpenFile(File, Key, /*FileSize=*/-1,
                                         /*RequiresNullTerminator=*/false);
  std::ignore = fs::closeFile(File);
  return Bytes ? decode(std::move(*Bytes)) : std::nullopt;
}

void CacheFolder::store(StringRef Key, ArrayRef<StringRef> Parts) const {
  if (fs::create_directories(Path))
    return;
  const std::string Bytes = encode(Parts);
  consumeError(writeWhole(fileOf(Key), Bytes));
  // Pruning looks at every entry, which is too much to do for each unit.
  const bool IsLarge = Bytes.size() > MaxBytes / 1024;
  pruneCache(Path, {.Interval = IsLarge ? std::chrono::seconds(0) : PruneEvery,
                    .MaxSizeBytes = MaxBytes});
}

void CacheFolder::whileLocked(StringRef Key, function_ref<void()> Fill) const {
  int File = 0;
  if (fs::create_directories(Path) || fs::access(Path, fs::AccessMode::Write) ||
      fs::openFileForWrite(fileOf(Key + ".lock"), File))
    return;
  // The lock only saves work, so going on without it is safe.
  std::ignore = fs::tryLockFile(File, LockPatience);
  Fill();
  std::ignore = fs::closeFile(File);
}

} // namespace cudatidy
