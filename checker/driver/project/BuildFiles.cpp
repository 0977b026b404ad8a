#include "driver/project/BuildFiles.h"

#include "driver/project/Database.h"
#include "frontend/SourceFiles.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudatidy {
namespace {

constexpr auto Names =
    std::to_array<StringRef>({"CMakeLists.txt", "Makefile", "makefile",
                              "GNUmakefile", "meson.build", "setup.py"});

} // namespace

const BuildFiles::Hints &BuildFiles::hintsFor(StringRef Folder) {
  static const Regex Cxx20(
      R"((CUDA|CXX)_STANDARD[ "]+2[03]|(cuda|cxx)_std_2[03]|)"
      R"(std[= ](c|gnu)\+\+2[0a3])");
  if (const auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return Known->second;
  Hints Found = Folder.size() > Root.size()
                    ? hintsFor(sys::path::parent_path(Folder))
                    : Hints();
  for (const StringRef Name : Names) {
    const std::string Text = sourceText(Folder + "/" + Name);
    for (const StringRef Line : split(Text, '\n')) {
      StringRef Code = Line.split('#').first;
      Found.Cxx20 |= Cxx20.match(Code);
      while (!(Code = Code.split("-I").second).empty())
        Found.IncludeFolders.push_back(
            realPath(Code.ltrim().take_until(isSpace), Folder));
    }
  }
  return ByFolder[Folder] = std::move(Found);
}

bool BuildFiles::asksForCxx20(StringRef File) {
  return hintsFor(sys::path::parent_path(File)).Cxx20;
}

bool BuildFiles::namesFolder(StringRef File, StringRef Folder) {
  return is_contained(hintsFor(sys::path::parent_path(File)).IncludeFolders,
                      Folder);
}

} // namespace cudatidy
