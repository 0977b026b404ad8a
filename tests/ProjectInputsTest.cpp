// Runs a bare `cuda-tidy` on both variants of each project in
// test-inputs/projects/.
#include "driver/project/Database.h"
#include "support/Input.h"
#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <gtest/gtest.h>

using namespace llvm;

namespace cudatidy::test {
namespace {

class ProjectInputTest : public testing::Test, Workspace {
public:
  explicit ProjectInputTest(const std::string &Folder) {
    std::error_code Failure;
    for (sys::fs::recursive_directory_iterator It(Folder, Failure), End;
         It != End; It.increment(Failure))
      if (!sys::fs::is_directory(It->path()))
        Files.emplace(It->path().substr(Folder.size() + 1),
                      readFile(It->path()));
  }

  void TestBody() override {
    const Outcome Faulty = check(/*Faulty=*/true);
    std::set<std::string> Expected, Found, Places;
    for (const auto &[Name, Case] : Files) {
      for (const auto &[Line, Rules] : Case.expected()) {
        Expected.insert(formatv("{0}:{1} {2}", Name, Line, *Rules.begin()));
        Places.insert(Name);
      }
      for (const std::string &Text : Case.values("message"))
        EXPECT_TRUE(StringRef(Faulty.Out + Faulty.Err).contains(Text))
            << Faulty << "it lacks: " << Text;
    }
    for (const Printed &F : Faulty.findings())
      Found.insert(formatv("{0}:{1} {2}", F.File, F.Line, F.Rule));
    ASSERT_FALSE(Expected.empty());
    EXPECT_EQ(Found, Expected) << Faulty;
    // A file by itself knows as much of the others, and nothing that is stale.
    const Strings Alone(Places.begin(), Places.end());
    EXPECT_EQ(tidy(Alone).Out, Faulty.Out);
    for (const Strings &Arguments : {Alone, {}}) {
      const Outcome Correct = check(/*Faulty=*/false, Arguments);
      EXPECT_TRUE(Correct.Status == 0 && Correct.Out.empty())
          << "the correct variant must draw nothing: " << Correct;
    }
  }

private:
  [[nodiscard]] Outcome check(bool Faulty,
                              const Strings &Arguments = {}) const {
    for (const auto &[Name, Case] : Files)
      write(Name, Case.variant(Faulty));
    return tidy(Arguments);
  }

  std::map<std::string, Input> Files;
};

[[maybe_unused]] const bool Registered = [] {
  for (const std::string &Folder :
       listFolder(sourcePath("test-inputs/projects"))) {
    StringRef Name = sys::path::filename(Folder);
    // These need PyTorch's headers, which scripts/test-clients installs.
    const bool NeedsTorch = Name.consume_front("pytorch_");
    testing::RegisterTest(
        NeedsTorch ? "PyTorch" : "projects", Name.str().c_str(), nullptr,
        nullptr, Folder.c_str(), 1,
        [Folder]() -> testing::Test * { return new ProjectInputTest(Folder); });
  }
  return true;
}();

} // namespace
} // namespace cudatidy::test
