// Holds the order of checker/'s folders that docs/architecture.md gives.
#include "support/Paths.h"
#include "support/Workspace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <filesystem>
#include <gtest/gtest.h>

using namespace llvm;

namespace cudatidy::test {
namespace {

/// What \p Pattern's group matches in each line of a file.
Strings matchesIn(const std::string &Path, const Regex &Pattern) {
  const std::string Text = readFile(Path);
  Strings Found;
  for (const StringRef Line : split(Text, '\n'))
    if (SmallVector<StringRef, 2> Groups; Pattern.match(Line, &Groups))
      Found.emplace_back(Groups[1]);
  return Found;
}

TEST(Layers, AFolderIncludesOnlyFromThoseAboveIt) {
  const Strings Layers = matchesIn(sourcePath("docs/architecture.md"),
                                   Regex("^\\| `checker/([a-z]+)/` "));
  const Regex Include("^#include \"([a-z]+)/");
  const std::filesystem::path Root = sourcePath("checker");
  size_t Includes = 0;
  for (const auto &Entry :
       std::filesystem::recursive_directory_iterator(Root)) {
    const std::filesystem::path File = Entry.path().lexically_relative(Root);
    if (Entry.is_directory() || !File.has_parent_path())
      continue;
    const auto Own = find(Layers, File.begin()->native());
    ASSERT_NE(Own, Layers.end()) << File << " is in no documented layer";
    for (const std::string &Folder : matchesIn(Entry.path(), Include)) {
      if (Folder == "llvm" || Folder == "clang")
        continue;
      ++Includes;
      EXPECT_LE(find(Layers, Folder), Own) << File << " includes " << Folder;
    }
  }
  EXPECT_GT(Includes, Layers.size());
}

} // namespace
} // namespace cudatidy::test
