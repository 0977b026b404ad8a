// The command's output, exit codes and flags.
#include "support/Paths.h"
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

using llvm::StringRef;
using Command = CommandTest;

TEST_F(Command, CorrectCodeGivesOnlyASummary) {
  write("a.cu", Correct);
  const Outcome Ran = tidy({"a.cu"});
  expectClean(Ran);
  EXPECT_TRUE(StringRef(Ran.Err).starts_with(
      "cuda-tidy: 0 errors, 0 warnings; 1 file; "))
      << Ran;
  EXPECT_EQ(tidy({"-quiet", "a.cu"}).Err, "");
}

TEST_F(Command, FindingsAreSortedAndTheSameForAnyParallelism) {
  write("b.cu", faulty("one") + "\n" + faulty("two"));
  write("a.cu", faulty());
  const Outcome Ran = tidy({"-j1", "b.cu", "a.cu", "./b.cu"});
  expectErrors(Ran, {"a.cu:1", "b.cu:1", "b.cu:2"});
  EXPECT_TRUE(Ran.says("3 errors, 0 warnings; 2 files")) << Ran;
  EXPECT_EQ(tidy({"-j", "4", "a.cu", "b.cu"}).Out, Ran.Out);
}

TEST_F(Command, WarningsFailOnlyWhenPromoted) {
  write("a.cu", Unchecked);
  expectClean(tidy({"a.cu"}));
  const Outcome Warned = tidy({"-checks=cuda-unchecked-error", "a.cu"});
  EXPECT_EQ(Warned.Status, 0);
  ASSERT_EQ(Warned.findings().size(), 1U) << Warned;
  EXPECT_EQ(Warned.findings()[0].Level, "warning");

  const Outcome Promoted =
      tidy({"--checks=cuda-unchecked-*", "--warnings-as-errors=*", "a.cu"});
  expectErrors(Promoted, {"a.cu:1"});
  EXPECT_TRUE(StringRef(Promoted.Out)
                  .contains("[cuda-unchecked-error,-warnings-as-errors]"));
}

TEST_F(Command, TheBundledExampleDrawsTheReadmesFinding) {
  write("examples/reduce.cu", readFile(sourcePath("examples/reduce.cu")));
  const Outcome Ran = tidy({"examples/reduce.cu"});
  EXPECT_EQ(Ran.Status, 0);
  ASSERT_EQ(Ran.findings().size(), 1U) << Ran;
  EXPECT_TRUE(StringRef(readFile(sourcePath("README.md"))).contains(Ran.Out))
      << Ran;
}

TEST_F(Command, FlagsReachTheCompiler) {
  write("a.cu", "#if N == 2\n" + faulty() + "\n#endif\n");
  expectClean(tidy({"a.cu"}));
  expectErrors(tidy({"a.cu", "--", "-DN=2"}), {"a.cu:2"});
  expectErrors(tidy({"a.cu", "--extra-arg=-DN=2", "--", "-UN"}), {"a.cu:2"});
  expectErrors(tidy({"a.cu", "--extra-arg-before=-DN=2"}), {"a.cu:2"});
  expectClean(tidy({"a.cu", "--extra-arg-before=-DN=2", "--", "-UN"}));
}

TEST_F(Command, AMissingFileLosesNoOtherFindings) {
  write("a.cu", faulty());
  const Outcome Ran = tidy({"gone.cu", "a.cu"});
  expectRefused(Ran, "gone.cu: error: not checked: the file does not exist");
  EXPECT_EQ(Ran.places(), Strings{"a.cu:1"});
}

TEST_F(Command, ACrashLosesNoOtherFindings) {
  write("a.cu", "#pragma clang __debug crash\n");
  write("b.cu", faulty());
  const Outcome Ran = tidy({"a.cu", "b.cu"});
  expectRefused(Ran, "a.cu: error: not checked: the check crashed");
  EXPECT_TRUE(Ran.says(") while parsing it")) << Ran;
  EXPECT_EQ(Ran.places(), Strings{"b.cu:1"});
}

TEST_F(Command, NamesAFunctionThatDidNotParseAndChecksTheRest) {
  write("a.cu", "namespace n {\n"
                "__global__ void broken(int *p) { *p = nowhere; }\n"
                "}\n" +
                    faulty());
  const Outcome Ran = tidy({"a.cu"});
  expectRefused(Ran, "a.cu:2:39: error: use of undeclared identifier");
  EXPECT_TRUE(Ran.says("'n::broken' was not checked")) << Ran;
  EXPECT_TRUE(Ran.says("1 file, 1 not fully checked")) << Ran;
  EXPECT_EQ(Ran.places(), Strings{"a.cu:4"});
}

TEST_F(Command, WrongUsageNamesTheCause) {
  write("a.cu", Correct);
  const std::vector<std::pair<std::string, std::string>> Mistakes = {
      {"--fixx", "--fixx"},
      {"--debug-pass=Structure", "--debug-pass"},
      {"-jmany", "many"},
      {"--checks=-*,cuda-kernel-parm-size",
       "did you mean 'cuda-kernel-param-size'?"},
      {"--warnings-as-errors=device-vla", "did you mean 'cuda-device-vla'?"},
      {"--explain=cuda-device-val", "did you mean 'cuda-device-vla'?"},
      {"--checks=-*", "no rule is turned on"},
      {"--header-filter=(", "'(' is not a regular expression"},
      {"--line-filter=[{", "--line-filter"},
      {"--assume-block=0", "--assume-block=0"},
      {"--assume-block=", "--assume-block="},
      {"--assume-block=64,64", "at most 1024 threads"},
      {"--assume-grid=1,2,3,4", "--assume-grid=1,2,3,4"},
      {"--cuda-path=nowhere", "nowhere"},
      {"--config-file=nowhere", "nowhere"},
      {"--export-fixes=nowhere/fixes.yaml", "nowhere"},
      {"-p=nowhere", "nowhere"},
  };
  for (const auto &[Flag, Cause] : Mistakes)
    expectRefused(tidy({Flag, "a.cu"}), Cause);
}

TEST_F(Command, AnswersQuestionsWithoutAFile) {
  auto Answer = [&](const Strings &Words) {
    const Outcome Ran = tidy(Words);
    EXPECT_EQ(Ran.Status, 0) << Ran;
    return Ran.Out;
  };
  EXPECT_TRUE(Answer({"--version"}).starts_with("cuda-tidy 0."));
  EXPECT_TRUE(StringRef(Answer({"--help"})).contains("--assume-block"));
  EXPECT_TRUE(Answer({"--explain", "cuda-device-vla"})
                  .starts_with("# cuda-device-vla\n"));
  EXPECT_EQ(Answer({"--list-checks", "--checks=-*,cuda-device-vla"}),
            "Enabled checks:\n    cuda-device-vla\n");
}

TEST_F(Command, UsesColourOnlyWhenAsked) {
  write("a.cu", faulty());
  EXPECT_FALSE(StringRef(tidy({"a.cu"}).Out).contains('\033'));
  EXPECT_FALSE(tidy({"--checks=wrong"}).says("\033"));
  EXPECT_TRUE(StringRef(tidy({"--use-color", "a.cu"}).Out).contains('\033'));
}

TEST_F(Command, SaysWhenItsOutputIsLost) {
  write("a.cu", faulty());
  expectRefused(
      run({"sh", "-c", R"("$0" a.cu >/dev/full)", buildPath("bin/cuda-tidy")}),
      "cannot write the output");
}

TEST_F(Command, HonoursTheFourNoLintComments) {
  write("a.cu", faulty("a") + " // NOLINT\n" +                         //
                    faulty("b") + " // NOLINT(cuda-device-vla)\n" +    //
                    "// NOLINTNEXTLINE(cuda-kernel-*)\n" +             //
                    faulty("c") + "\n// NOLINTBEGIN\n" + faulty("d") + //
                    "\n// NOLINTEND\n" + faulty("e"));
  const Outcome Ran = tidy({"a.cu"});
  expectErrors(Ran, {"a.cu:2", "a.cu:8"});
  EXPECT_TRUE(Ran.says("3 silenced by NOLINT")) << Ran;

  write("a.cu", "// NOLINTBEGIN\n" + faulty());
  expectRefused(tidy({"a.cu"}), "a.cu:1:4: error: unmatched 'NOLINTBEGIN'");
}

TEST_F(Command, FiltersByHeaderAndLine) {
  write("ours.cuh", faulty("ours"));
  write("theirs/x.cuh", faulty("theirs"));
  write("a.cu",
        "#include \"ours.cuh\"\n#include \"theirs/x.cuh\"\n" + faulty());
  expectErrors(tidy({"a.cu"}), {"a.cu:3", "ours.cuh:1", "theirs/x.cuh:1"});
  expectErrors(tidy({"--header-filter=", "a.cu"}), {"a.cu:3"});
  expectErrors(tidy({"--exclude-header-filter=/theirs/", "a.cu"}),
               {"a.cu:3", "ours.cuh:1"});
  expectErrors(tidy({R"(--line-filter=[{"name":"a.cu","lines":[[1,2]]},)"
                     R"({"name":"x.cuh"}])",
                     "a.cu"}),
               {"theirs/x.cuh:1"});
}

} // namespace
} // namespace cudatidy::test
