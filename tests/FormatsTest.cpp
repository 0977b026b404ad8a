// JSON, SARIF, GitHub's annotations and baselines.
#include "findings/formats/Formats.h"
#include "support/Json.h"
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

using Formats = CommandTest;
using Baselines = CommandTest;

TEST_F(Formats, JsonHoldsFindingsFixesProblemsAndRows) {
  write("a\"b.cu", Fixable + "// caf\xE9\n" + Correct);
  const Outcome Ran = tidy({"--format=json", "--kernels", "a\"b.cu", "no.cu"});
  EXPECT_EQ(Ran.Status, 2);
  const llvm::json::Value All = parsed(Ran.Out);
  EXPECT_EQ(at(All, "findings/0/file"), path("a\"b.cu"));
  EXPECT_EQ(at(All, "findings/0/rule"), "cuda-memcpy-direction");
  EXPECT_EQ(at(All, "findings/0/line"), "4");
  EXPECT_EQ(at(All, "findings/0/level"), "error");
  EXPECT_EQ(at(All, "findings/0/fix/0/text"), "cudaMemcpyDeviceToHost");
  EXPECT_EQ(at(All, "problems/0/file"), path("no.cu"));
  EXPECT_EQ(at(All, "kernels/0/name"), "fine");
  EXPECT_EQ(at(All, "summary/filesNotFullyChecked"), "1");
}

TEST_F(Formats, BytesThatAreNotUtf8AreReplaced) {
  write("caf\xE9.cu", faulty() + " // caf\xE9");
  for (const std::string Format : {"json", "sarif"})
    EXPECT_NE(parsed(tidy({"--format=" + Format}).Out), nullptr);
}

TEST_F(Formats, SarifHasWhatCodeScanningNeeds) {
  write("src/a b.cu", Fixable);
  const llvm::json::Value Log = parsed(tidy({"--format=sarif"}, "src").Out);
  auto Result = [&](const std::string &Path) {
    return at(Log, "runs/0/results/0/" + Path);
  };
  EXPECT_EQ(Result("locations/0/physicalLocation/artifactLocation/uri"),
            "src/a%20b.cu");
  // After a comment that takes six code units and eight bytes.
  EXPECT_EQ(Result("locations/0/physicalLocation/region/startColumn"), "8");
  EXPECT_EQ(Result("partialFingerprints/primaryLocationLineHash"),
            lineHashes(Fixable)[3]);
  EXPECT_EQ(Result("relatedLocations/0/id"), "1");
  EXPECT_EQ(Result("fixes/0/artifactChanges/0/replacements/0/deletedRegion"),
            R"({"endColumn":58,"endLine":4,"startColumn":36,"startLine":4})");
  EXPECT_TRUE(at(Log, "runs/0/tool/driver/rules/0/help/markdown")
                  .starts_with("# cuda-"));
}

TEST_F(Formats, SarifStaysAcceptableWithAnUncheckedFile) {
  const Outcome Ran = tidy({"--format=sarif", "no.cu"});
  const llvm::json::Value Run =
      parsed(at(parsed(Ran.Out), "runs/0/invocations/0"));
  EXPECT_EQ(at(Run, "executionSuccessful"), "true");
  EXPECT_EQ(at(Run, "toolExecutionNotifications/0/level"), "error");
  EXPECT_TRUE(Ran.says("cuda-tidy: 1 file, 1 not fully checked; 0 errors"))
      << Ran;
}

TEST(LineHashes, AreThoseThatGitHubComputes) {
  EXPECT_EQ(lineHashes(""), Strings{"c129715d7a2bc9a3:1"});
  for (const char *Text : {" a\nb\n  \t\tc\n d", " a\r\nb\r  \t\tc\r\n d"})
    EXPECT_EQ(lineHashes(Text),
              (Strings{"271789c17abda88f:1", "54703d4cd895b18:1",
                       "180aee12dab6264:1", "a23a3dc5e078b07b:1"}));
}

TEST_F(Formats, AFileNameCannotStartAWorkflowCommand) {
  write("a,\n::stop%.cu", faulty());
  const Outcome Ran = tidy({"--format=github"});
  EXPECT_EQ(Ran.Status, 1);
  EXPECT_TRUE(
      Ran.Out.starts_with("::error file=a%2C%0A%3A%3Astop%25.cu,line=1,"))
      << Ran;
  EXPECT_EQ(llvm::count(Ran.Out, '\n'), 1) << Ran;
}

TEST_F(Baselines, HideOldFindingsWhereverTheyMove) {
  write("src/a.cu", faulty("old"));
  expectClean(tidy({"--write-baseline=base.json"}));
  write("src/a.cu", "\n" + faulty("fresh") + "\n\t" + faulty("old") + "\r\n");
  const Outcome Ran = tidy({"--baseline=../base.json"}, "src");
  expectErrors(Ran, {"a.cu:2"});
  EXPECT_TRUE(Ran.says("1 in the baseline")) << Ran;
}

TEST_F(Baselines, ACopyOfAnOldLineIsNew) {
  const std::string Line = faulty() + "\n}\n";
  write("a.cu", "namespace old {\n" + Line);
  expectClean(tidy({"--write-baseline=base.json"}));
  write("a.cu", "namespace fresh {\n" + Line + "namespace old {\n" + Line);
  expectErrors(tidy({"--baseline=base.json"}), {"a.cu:2"});
}

TEST_F(Baselines, VersionOneStaysReadable) {
  write("a.cu", faulty());
  write("base.json", R"({"version": 1, "accepted": [{"file": "a.cu",
    "rule": "cuda-kernel-param-size", "after": "",
    "code": "structbig_t{charbytes[40000];};__global__voidbig(big_t){}"}]})");
  expectClean(tidy({"--baseline=base.json"}));
}

TEST_F(Baselines, ABadOneIsNamed) {
  write("a.cu", Correct);
  expectRefused(tidy({"--baseline=base.json"}), "base.json: No such file");
  for (const auto &[Text, Cause] : std::map<std::string, std::string>{
           {R"({"version": 1, "accep)", "not valid JSON"},
           {R"({"version": 2})", "needs a newer cuda-tidy"},
           {"[]", "--write-baseline"},
           {R"({"version": 1, "accepted": [3]})", "entry 1"},
           {std::string(100000, '['), "nests too deeply"}}) {
    write("base.json", Text);
    expectRefused(tidy({"--baseline=base.json"}), Cause);
  }
}

} // namespace
} // namespace cudatidy::test
