#include "support/Samples.h"

namespace cudatidy::test {
namespace {

class Configuration : public CommandTest {
protected:
  /// The rules that are on for `sub/a.cu`.
  [[nodiscard]] std::string enabled(Strings Words = {}) const {
    llvm::append_values(Words, "--list-checks", "sub/a.cu");
    const Outcome Ran = tidy(Words);
    EXPECT_EQ(Ran.Status, 0) << Ran;
    llvm::SmallVector<llvm::StringRef> Names;
    llvm::SplitString(llvm::StringRef(Ran.Out).split('\n').second, Names);
    return llvm::join(Names, " ");
  }
};

TEST_F(Configuration, TheNearestFileWinsUnlessItInherits) {
  write(".cuda-tidy", "Checks: '-*,cuda-device-vla'\n");
  EXPECT_EQ(enabled(), "cuda-device-vla");
  write("sub/.cuda-tidy", "Checks: ['-*', cuda-device-exception]\n");
  EXPECT_EQ(enabled(), "cuda-device-exception");
  write("sub/.cuda-tidy",
        "InheritParentConfig: true\nChecks: cuda-device-exception\n");
  EXPECT_EQ(enabled(), "cuda-device-exception cuda-device-vla");
}

TEST_F(Configuration, AnEmptyFileChangesNothing) {
  const std::string Default = enabled();
  for (const char *Text : {"", "# Nothing yet.\n", "---\n...\n"}) {
    write(".cuda-tidy", Text);
    EXPECT_EQ(enabled(), Default);
  }
}

TEST_F(Configuration, TheCommandLineComesLast) {
  write(".cuda-tidy", "Checks: '-*,cuda-device-vla'\n");
  write("other.yaml", "Checks: '-*,cuda-device-exception'\n");
  EXPECT_EQ(enabled({"--checks=cuda-device-exception"}),
            "cuda-device-exception cuda-device-vla");
  EXPECT_EQ(enabled({"--config-file=other.yaml"}), "cuda-device-exception");
  EXPECT_EQ(enabled({"--config={Checks: '-*,cuda-unchecked-error'}"}),
            "cuda-unchecked-error");
  EXPECT_EQ(enabled({"--config={InheritParentConfig: true}"}),
            "cuda-device-vla");
}

TEST_F(Configuration, EachFileTakesItsFolders) {
  const std::string Code = "#if ON\n" + faulty() + "\n#endif\n";
  write(".cuda-tidy", "ExtraArgs: [-DON]\n");
  write("a.cu", Code);
  write("plain/.cuda-tidy", "RemovedArgs: [-DON]\n");
  write("plain/b.cu", Code);
  write("vendored/.cuda-tidy", "Checks: '-*'\n");
  write("vendored/c.cu", "not even code");
  expectErrors(tidy({}), {"a.cu:2"});
  expectClean(tidy({"plain", "--", "-DON"}));
}

TEST_F(Configuration, WhatIsDumpedCanBeReadBack) {
  const Outcome Dumped = tidy({"--dump-config", "--checks=-*,cuda-device-vla"});
  write(".cuda-tidy", Dumped.Out);
  EXPECT_EQ(tidy({"--verify-config"}).Status, 0);
  EXPECT_EQ(enabled(), "cuda-device-vla");
}

TEST_F(Configuration, AMistakeIsNamed) {
  write("sub/a.cu", Correct);
  const std::vector<std::pair<std::string, std::string>> Mistakes = {
      {"Check: '*'\n", "sub/.cuda-tidy:1:1: unknown key 'Check'"},
      {"Checks: [a\n", "sub/.cuda-tidy:"},
      {"Checks: -cuda-devise-vla\n", "did you mean 'cuda-device-vla'?"},
      {"CheckOptions: {cuda-device-vla.Depth: 1}\n",
       "sub/.cuda-tidy: no rule has the option 'cuda-device-vla.Depth'"},
  };
  for (const auto &[Text, Cause] : Mistakes) {
    write("sub/.cuda-tidy", Text);
    expectRefused(tidy({}), Cause);
    expectRefused(
        tidy({"--verify-config"}, "sub"),
        llvm::StringRef(Cause).drop_front(Cause.starts_with("sub/") ? 4 : 0));
  }
}

} // namespace
} // namespace cudatidy::test
