// No file that the command writes costs the user anything.
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

class OutputFiles : public CommandTest {
protected:
  void shell(const std::string &Line) const {
    const Outcome Ran = run({"sh", "-c", Line});
    ASSERT_EQ(Ran.Status, 0) << Ran;
  }

  /// Writes the baseline, and returns the file of each entry.
  [[nodiscard]] std::string accepted(Strings Words = {}) const {
    Words.insert(Words.begin(), {"--write-baseline", "b.json"});
    std::ignore = tidy(Words);
    const llvm::json::Value Whole = parsed(read("b.json"));
    Strings Files;
    for (const auto &Entry : *Whole.getAsObject()->getArray("accepted"))
      Files.push_back(at(Entry, "file"));
    return llvm::join(Files, " ");
  }

  const Strings Flags = {"--write-baseline", "--export-fixes", "--depfile"};
};

TEST_F(OutputFiles, NoFlagOverwritesAnotherKindOfFile) {
  const std::map<std::string, std::string> Files = {
      {"a.cu", Correct},
      {"empty.h", ""},
      {"body.inl", "x\n"},
      {"Makefile", "all: \\\n  a\n"},
      {"presets.json", R"({"version": 1})"},
      {"newer.json", R"({"version": 2, "accepted": []})"},
      {".cuda-tidy", "---\nChecks: '*'\n"}};
  for (const auto &[Name, Text] : Files)
    write(Name, Text);
  shell("ln -s empty.h soft && ln a.cu hard");
  for (const std::string &Flag : Flags) {
    for (const std::string &Name : llvm::make_first_range(Files))
      expectRefused(tidy({Flag, Name, "a.cu"}), "overwrite '" + Name + "'");
    for (const std::string Name : {"soft", "hard", ".git"})
      expectRefused(tidy({Flag, Name, "a.cu"}), "overwrite '" + Name + "'");
  }
  expectRefused(tidy({"--depfile=x", "--export-fixes=./x"}), "another flag");
  for (const auto &[Name, Text] : Files)
    EXPECT_EQ(read(Name), Text);
}

TEST_F(OutputFiles, EachFlagRewritesItsOwnThroughALinkAndKeepsTheMode) {
  write("a.cu", Correct);
  for (const std::string &Flag : Flags) {
    shell("rm -f out real; ln -s real out");
    expectClean(tidy({Flag, "out"}));
    shell("chmod 640 real");
    expectClean(tidy({Flag, "out"}));
    EXPECT_EQ(run({"stat", "-c", "%a", "out", "real"}).Out, "777\n640\n");
  }
}

TEST_F(OutputFiles, APipeIsWrittenToAndNotReplaced) {
  write("a.cu", Correct);
  const Outcome Ran =
      run({"sh", "-c", R"(mkfifo p; cat p & "$0" --depfile=p; wait; test -p p)",
           buildPath("bin/cuda-tidy")});
  EXPECT_EQ(Ran.Status, 0) << Ran;
  EXPECT_TRUE(Ran.Out.starts_with("p: \\\n")) << Ran;
}

TEST_F(OutputFiles, AnyCharacterMayStandInAPath) {
  const std::string Folder = "a%2F b:=;|#$\n\xE9";
  const std::string Long = std::string(252, '%') + ".cu";
  write(Folder + "/" + Long, Fixable);
  auto Tidy = [&](Strings Words) {
    Words.emplace_back("--cache-dir=c%");
    return tidy(Words, Folder);
  };
  expectClean(Tidy({"--write-baseline=%.json"}));
  expectClean(Tidy({"--baseline=%.json"}));
  EXPECT_EQ(Tidy({"--fix", "--export-fixes=%.yaml"}).Status, 1);
  expectClean(
      Tidy({"--depfile=stamp.d", "--checks=-cuda-uninitialized-global"}));
  EXPECT_NE(run({"find", "c%", "-size", "+0"}, Folder).Out, "c%\n");

  write(Folder + "/Makefile", "stamp:\n\ttouch stamp\ninclude stamp.d\n");
  EXPECT_EQ(run({"make"}, Folder).Status, 0);
  EXPECT_EQ(run({"make", "-q"}, Folder).Status, 0);
  ASSERT_EQ(run({"touch", "-d", "tomorrow", Long}, Folder).Status, 0);
  EXPECT_EQ(run({"make", "-q"}, Folder).Status, 1);
}

TEST_F(OutputFiles, TheBaselineKeepsWhatARunDidNotCheck) {
  write("a.cu", faulty());
  write("b.cu", "#include \"c.h\"\n" + faulty());
  write("c.h", faulty("shared"));
  EXPECT_EQ(accepted(), "a.cu b.cu c.h");
  const std::string Whole = read("b.json");
  for (const std::string Name : {"typo.cu", "a.cu", "b.cu"}) {
    std::ignore = accepted({Name});
    EXPECT_EQ(read("b.json"), Whole) << Name;
  }
  EXPECT_EQ(accepted({"--changed"}), "a.cu b.cu c.h");

  write("a.cu", Correct);
  write("b.cu", "#include \"absent.h\"\n");
  EXPECT_EQ(accepted(), "b.cu c.h");
  shell("rm b.cu");
  EXPECT_EQ(accepted({"a.cu"}), "c.h");
  write("c.h", "/*\n" + faulty("shared") + "\n*/");
  EXPECT_EQ(accepted(), "");
}

TEST_F(OutputFiles, TheBaselineKeepsWhatRestsOnABrokenCaller) {
  write("k.cu", "__global__ void k(int *p) { __shared__ int s[64]; "
                "s[threadIdx.x] = *p; }\n"
                "void go(int *p, int n) { k<<<1, n>>>(p); }\n");
  const std::string Start = "void go(int *, int);\nvoid f(int *p) { go(p, ";
  write("use.cu", Start + "128); }\n");
  EXPECT_EQ(accepted(), "k.cu");
  write("use.cu", Start + "UNKNOWN); }\n");
  EXPECT_EQ(accepted(), "k.cu");
}

TEST_F(OutputFiles, ADamagedBaselineIsReplacedOnlyByACompleteRun) {
  write("a.cu", faulty());
  const std::string Damaged = "{\"accepted\": [\n<<<<<<< HEAD\n";
  write("b.json", Damaged);
  expectRefused(tidy({"--write-baseline=b.json", "typo.cu"}), "not valid JSON");
  EXPECT_EQ(read("b.json"), Damaged);
  EXPECT_EQ(accepted(), "a.cu");
}

} // namespace
} // namespace cudatidy::test
