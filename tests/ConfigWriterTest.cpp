// `--write-config`.
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

class WriteConfig : public CommandTest {
protected:
  WriteConfig() {
    write("sub/src/a.cu", "#include \"q.h\"\n");
    write("sub/inc/q.h", "\n");
  }

  [[nodiscard]] std::string extended(const std::string &Text) const {
    write("sub/.cuda-tidy", Text);
    expectClean(tidy({"--write-config"}, "sub"));
    return read("sub/.cuda-tidy");
  }
};

TEST_F(WriteConfig, FollowsTheFormOfTheFile) {
  EXPECT_EQ(extended("\xEF\xBB\xBF---\r\nChecks: '*'\r\n...\r\n# end\r\n"),
            "\xEF\xBB\xBF---\r\nChecks: '*'\r\n"
            "IncludeFolders:\r\n  - inc\r\n...\r\n# end\r\n");
  EXPECT_EQ(extended("# caf\xE9\n  Checks:\n  - '*'"),
            "# caf\xE9\n  Checks:\n  - '*'\n  IncludeFolders:\n    - inc\n");
  ASSERT_EQ(run({"chmod", "600", "sub/.cuda-tidy"}).Status, 0);
  EXPECT_EQ(extended(""), "IncludeFolders:\n  - inc\n");
  EXPECT_EQ(run({"stat", "-c", "%a", "sub/.cuda-tidy"}).Out, "600\n");
}

TEST_F(WriteConfig, ANewFileInheritsFromTheOneAbove) {
  write(".cuda-tidy", "Checks: -cuda-data-race\n");
  expectClean(tidy({"--write-config"}, "sub"));
  EXPECT_EQ(read("sub/.cuda-tidy"),
            "InheritParentConfig: true\nIncludeFolders:\n  - inc\n");
}

TEST_F(WriteConfig, PrintsTheLinesThatItCannotAdd) {
  for (const std::string Text :
       {"{Checks: '*'}\n", "--- {Checks: '*'}\n", "IncludeFolders: [src]\n",
        "IncludeFolders: []\n"}) {
    write("sub/.cuda-tidy", Text);
    const Outcome Ran = tidy({"--write-config"}, "sub");
    expectRefused(Ran, "by hand");
    EXPECT_EQ(Ran.Out, "IncludeFolders:\n  - inc\n");
    EXPECT_EQ(read("sub/.cuda-tidy"), Text);
  }
}

} // namespace
} // namespace cudatidy::test
