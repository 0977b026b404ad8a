#include "driver/project/HeaderSearch.h"

#include "driver/project/Database.h"
#include "frontend/SourceFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// Folders that serve the programs beside them, whatever else they hold.
constexpr auto SharedFolders =
    std::to_array<StringRef>({"include", "inc", "src", "source", "lib",
                              "common", "shared", "util", "utils"});
constexpr auto VendorFolders = std::to_array<StringRef>(
    {"third_party", "thirdparty", "third-party", "3rdparty", "external",
     "extern", "vendor", "deps"});

/// \p Path up to the first name in which it differs from \p Other.
StringRef branchOf(StringRef Path, StringRef Other) {
  const size_t Alike = std::ranges::mismatch(Path, Other).in1 - Path.begin();
  return Path.take_front(Path.find('/', Alike));
}

bool isAmong(ArrayRef<StringRef> Names, StringRef Folder) {
  return is_contained(Names, sys::path::filename(Folder).lower());
}

bool areAlike(ArrayRef<StringRef> Files) {
  const std::string First = sourceText(Files.front());
  return all_of(Files.drop_front(),
                [&](StringRef File) { return sourceText(File) == First; });
}

/// An include's name, without the steps up that it starts with.
struct Spelling {
  explicit Spelling(StringRef Name) : Tail(Name) {
    for (Tail.consume_front("./"); Tail.consume_front("../");)
      ++StepsUp;
  }

  /// The folder from which this leads to \p Header, or none. `../x.h` is found
  /// from any folder beside it.
  [[nodiscard]] std::string folderFor(StringRef Header) const {
    std::string Folder = Header.drop_back(Tail.size() + 1).str();
    for (unsigned I = 0; I < StepsUp && !Folder.empty(); ++I) {
      const std::vector<std::string> Inside = listFolder(Folder);
      const auto Below =
          find_if(Inside, [](StringRef P) { return sys::fs::is_directory(P); });
      Folder = Below == Inside.end() ? "" : *Below;
    }
    return Folder;
  }

  StringRef Tail;
  unsigned StepsUp = 0;
};

} // namespace

bool HeaderSearch::holdsProgram(StringRef Path) {
  if (!Programs.contains(Path))
    Programs[Path] = any_of(Tree.files(), [&](StringRef File) {
      return isUnder(File, Path) &&
             (isSource(kindOf(File)) || File.ends_with(".c")) &&
             Scanner.outlineOf(File).HasMain;
    });
  return Programs.lookup(Path);
}

bool HeaderSearch::isForeign(StringRef Header, StringRef From) {
  const StringRef Theirs = branchOf(Header, From);
  if (Theirs == Header || isAmong(SharedFolders, Theirs))
    return false;
  return isAmong(VendorFolders, Theirs) ||
         (holdsProgram(branchOf(From, Header)) && holdsProgram(Theirs));
}

StringRef HeaderSearch::likeliest(ArrayRef<StringRef> Copies, StringRef From) {
  if (Copies.size() < 2)
    return Copies.empty() ? "" : Copies.front();
  for (const StringRef Copy : Copies)
    if (!isForeign(Copy, From))
      return Copy;
  const bool HasClosest =
      sharedFolders(Copies[0], From) > sharedFolders(Copies[1], From);
  return HasClosest || areAlike(Copies) ? Copies.front() : "";
}

HeaderSearch::Choice HeaderSearch::choose(StringRef Name, StringRef From) {
  const Spelling Written(Name);
  std::vector<StringRef> Copies = Tree.filesNamed(Written.Tail);
  erase_if(Copies, [&](StringRef P) { return Written.folderFor(P).empty(); });
  auto Closeness = [&](StringRef Path) { return sharedFolders(Path, From); };
  sort(Copies, [&](StringRef A, StringRef B) {
    return std::tuple(Closeness(B), A.count('/'), A) <
           std::tuple(Closeness(A), B.count('/'), B);
  });
  Choice Result;
  if (Copies.size() > 1)
    for (const StringRef Copy : Copies)
      Result.Rivals.push_back(Written.folderFor(Copy));
  // The copy that is meant may be one that the build makes.
  if (const StringRef Template = Tree.templateOf(Name, From); !Template.empty())
    erase_if(Copies, [&](StringRef Copy) {
      return Closeness(Copy) < Closeness(Template) &&
             !isBuildFolder(branchOf(Copy, From));
    });

  const auto Named = find_if(Copies, [&](StringRef Copy) {
    return Build.namesFolder(From, Written.folderFor(Copy));
  });
  StringRef Best = Named != Copies.end() ? *Named : likeliest(Copies, From);
  if (Best.empty())
    Best = Tree.generatedFile(Written.Tail, From);
  if (!Best.empty())
    Result.Folder = Written.folderFor(Best);
  return Result;
}

const HeaderSearch::Choice &HeaderSearch::find(StringRef Name, StringRef From) {
  const auto [Slot, IsNew] = Chosen.try_emplace({Name.str(), From.str()});
  if (IsNew)
    Slot->second = choose(Name, From);
  return Slot->second;
}

} // namespace cudatidy
