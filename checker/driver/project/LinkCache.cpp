#include "driver/project/LinkCache.h"

#include "driver/project/Database.h"
#include "frontend/SourceFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudatidy {
namespace {

enum Part : uint8_t { ReadsPart, DefinedPart, SummaryPart, PlanPart };

/// Lists an outline, but for the names in its bodies that lead nowhere.
/// Structured bindings, so that a new field does not compile until it is here.
class Summary {
public:
  explicit Summary(ArrayRef<uint64_t> Defined) : Defined(Defined) {}

  void add(const FileOutline &Outline) {
    const auto &[Includes, Definitions, Declared, Prototypes, Macros, Defines,
                 Applied, CudaSwitches, NeededFlags, CallsRuntime,
                 HasDeviceCode, HasMain] = Outline;
    addAll(Includes, Declared.keys(), Prototypes.keys(), Macros, Defines,
           Applied.keys(), CudaSwitches, NeededFlags);
    addFlags({CallsRuntime, HasDeviceCode, HasMain});
    for (const FileOutline::Definition &D : Definitions)
      add(D);
  }

  std::vector<std::string> Words;

private:
  void add(const FileOutline::Definition &D) {
    const auto &[Name, Uses, Addressed, IsKernel, IsMember, IsExternal,
                 IsOffered, CallsRuntime] = D;
    Words.emplace_back(Name);
    addAll(definedAmong(Uses), definedAmong(Addressed));
    addFlags({IsKernel, IsMember, IsExternal, IsOffered, CallsRuntime});
  }

  /// `static` keeps a function from being imported.
  [[nodiscard]] std::set<StringRef>
  definedAmong(ArrayRef<StringRef> Names) const {
    std::set<StringRef> Found;
    for (const StringRef Name : Names)
      if (Name == "static" || binary_search(Defined, xxh3_64bits(Name)))
        Found.insert(Name);
    return Found;
  }

  template <typename... Lists> void addAll(const Lists &...Each) {
    (Words.push_back(join(to_vector_of<StringRef>(Each), "\n")), ...);
  }

  void addFlags(ArrayRef<bool> Flags) {
    Words.emplace_back(Flags.begin(), Flags.end());
  }

  ArrayRef<uint64_t> Defined;
};

} // namespace

LinkCache::LinkCache(const std::string &CacheDir, IncludeScanner &Scanner)
    : Folder(CacheDir), Scanner(Scanner), Expanded(Scanner) {
  watchSources([this](StringRef Path) { Reads.add(Path); });
}

LinkCache::~LinkCache() { watchSources(nullptr); }

std::string LinkCache::summary(ArrayRef<uint64_t> Defined) {
  Summary All(Defined);
  for (const std::string &File : EditedFiles)
    All.add(Scanner.outlineOf(File));
  for (const Job &Unit : EditedUnits)
    All.add(Expanded.of(Unit));
  return cacheKey(All.Words);
}

bool LinkCache::restore(Plan &Work, std::vector<std::string> Around,
                        const StringSet<> &Edited) {
  for (const StringRef File : Edited.keys())
    EditedFiles.emplace(File);
  copy_if(Work.Jobs, std::back_inserter(EditedUnits),
          [&](const Job &Unit) { return Edited.contains(Unit.File); });
  append_range(Around, EditedFiles);
  append_values(Around, "links", programIdentity(), encodeJobs(Work));
  Key = cacheKey(Around);
  const std::optional<CacheEntry> Entry = Folder.load(Key);
  if (!Entry || Entry->Parts.size() != PlanPart + 1)
    return false;
  const StringRef Defined = Entry->Parts[DefinedPart];
  return summary({reinterpret_cast<const uint64_t *>(Defined.data()),
                  Defined.size() / sizeof(uint64_t)}) ==
             Entry->Parts[SummaryPart] &&
         Dependencies::deserialize(Entry->Parts[ReadsPart]).agreeWith(Reads) &&
         decodeJobs(Entry->Parts[PlanPart], Work);
}

void LinkCache::keep(const Plan &Linked, ArrayRef<const Job *> Others) {
  std::vector<uint64_t> Defined;
  auto Add = [&](const FileOutline &Outline) {
    for (const FileOutline::Definition &D : Outline.Definitions)
      Defined.push_back(xxh3_64bits(D.Name));
  };
  for (const Job *Unit : Others)
    Add(Expanded.of(*Unit));
  for (const Job &Unit : Linked.Jobs)
    Add(Expanded.of(Unit));
  for (const auto &File : Scanner.outlines())
    Add(File.second);
  sort(Defined);
  Defined.erase(unique(Defined), Defined.end());
  const std::string Summed = summary(Defined);
  // The key has a database's content.
  Dependencies Rest = Reads;
  for (const std::string &File : Reads.files())
    if (EditedFiles.contains(realPath(File)) || File.ends_with(".json"))
      Rest.remove(File);
  Folder.store(Key, {Rest.serialize(),
                     {reinterpret_cast<const char *>(Defined.data()),
                      Defined.size() * sizeof(uint64_t)},
                     Summed,
                     encodeJobs(Linked)});
}

} // namespace cudatidy
