// Gaps in each format, and the budget's flag and key.
#include "findings/TextOutput.h"
#include "findings/formats/Formats.h"
#include "support/Json.h"
#include "support/Samples.h"

#include "llvm/Support/FormatVariadic.h"

namespace cudatidy::test {
namespace {

using GapOutput = CommandTest;

const ReportedGap Opaque = {{"/p/a.cu", 5, 3, 7, "  peek(s);"},
                            "one",
                            "opaque-call",
                            "'peek' has no body",
                            "define it"};

std::string printed(void (*Print)(llvm::raw_ostream &, const Listing &)) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Print(Out, {.Gaps = Opaque, .Root = "/p"});
  return Text;
}

TEST_F(GapOutput, TextDoesNotLookLikeAFinding) {
  EXPECT_EQ(printed([](llvm::raw_ostream &Out, const Listing &All) {
              printGap(Out, All.Gaps.front());
            }),
            "/p/a.cu:5:3: gap: in 'one', 'peek' has no body [opaque-call]\n"
            "    5 |   peek(s);\n"
            "      |   ^~~~\n"
            "/p/a.cu:5:3: note: define it\n");
}

TEST_F(GapOutput, EveryFormatHasThePlaceAndTheReason) {
  EXPECT_EQ(at(parsed(printed(printJson)), "gaps/0"),
            R"({"advice":"define it","column":3,"endColumn":7,)"
            R"("file":"/p/a.cu","function":"one","kind":"opaque-call",)"
            R"("line":5,"reason":"'peek' has no body"})");
  const std::string Message =
      "not fully analysed: in 'one', 'peek' has no body; define it";
  const llvm::json::Value Said =
      parsed(at(parsed(printed(printSarif)),
                "runs/0/invocations/0/toolExecutionNotifications/0"));
  EXPECT_EQ(at(Said, "level"), "note");
  EXPECT_EQ(at(Said, "message/text"), Message);
  EXPECT_EQ(at(Said, "locations/0/physicalLocation/region/startLine"), "5");
  EXPECT_EQ(
      printed(printAnnotations),
      "::notice file=a.cu,line=5,col=3,endColumn=7,title=cuda-tidy gap::" +
          Message + "\n");
}

TEST_F(GapOutput, ARunWithoutGapsSaysSo) {
  write("a.cu", Correct);
  const Outcome Ran = tidy({"--format=json", "--fail-on-gaps"});
  EXPECT_EQ(Ran.Status, 0);
  EXPECT_EQ(at(parsed(Ran.Out), "gaps"), "[]");
  EXPECT_EQ(at(parsed(Ran.Out), "summary/gaps"), "0");
  EXPECT_TRUE(Ran.says("; 0 gaps\n")) << Ran;
}

TEST_F(GapOutput, AGapIsCountedListedAndFailsOnlyOnRequest) {
  write("k.cuh", WithGap);
  for (const char *Name : {"a.cu", "b.cu"})
    write(Name, "#include \"k.cuh\"\n");
  const Outcome Plain = tidy({});
  expectClean(Plain);
  EXPECT_TRUE(Plain.says("; 1 gap (see --show-gaps)\n")) << Plain;
  const Outcome Shown = tidy({"--show-gaps"});
  EXPECT_EQ(Shown.Status, 0);
  EXPECT_TRUE(Shown.Out.starts_with("k.cuh:5:20: gap: in 'one', 'peek'"))
      << Shown;
  const Outcome Strict = tidy({"--fail-on-gaps", "--quiet"});
  expectErrors(Strict, {});
  EXPECT_EQ(Strict.Out, Shown.Out);
  expectClean(tidy({"--fail-on-gaps", "--header-filter=", "a.cu"}));

  EXPECT_EQ(at(parsed(tidy({"--format=json"}).Out), "gaps/0/kind"),
            "opaque-call");
  expectClean(tidy({"--format=github"}));
  EXPECT_TRUE(tidy({"--format=github", "--show-gaps"})
                  .Out.starts_with("::notice file=k.cuh,line=5,"));
}

TEST_F(GapOutput, ALargerBudgetClosesAGapThatTheCacheHolds) {
  std::string Code = "__global__ void k(int *p) { int x = 0;\n";
  for (int I = 0; I < 100000; ++I)
    Code += "x += 1;\n";
  write("a.cu", Code + "p[threadIdx.x] = x; }");
  const Outcome Short = tidy({"--fail-on-gaps"});
  EXPECT_EQ(Short.Status, 1) << Short;
  EXPECT_NE(Short.Out.find("--budget"), std::string::npos) << Short;
  expectClean(tidy({"--fail-on-gaps", "--budget=20"}));
  write(".cuda-tidy", "Budget: 20\n");
  expectClean(tidy({"--fail-on-gaps"}));
}

TEST_F(GapOutput, ACallTooManyFromOtherUnitsIsAGap) {
  write("k.cu", "__global__ void k() {}\nvoid go(int n) { k<<<1, n>>>(); }\n");
  auto Caller = [](int First, int Last) {
    std::string Code = "void go(int);\n";
    for (int N = First; N <= Last; ++N)
      Code += llvm::formatv("void f{0}() {{ go({0}); }\n", N * 80);
    return Code;
  };
  write("a.cu", Caller(1, 6));
  write("b.cu", Caller(7, 13));
  const Outcome Ran = tidy({"--show-gaps"});
  EXPECT_EQ(Ran.Status, 0);
  EXPECT_TRUE(Ran.Out.starts_with("b.cu:8:16: gap: in 'go', 'go' is called"))
      << Ran;
  expectErrors(tidy({"--budget=2"}), {"k.cu:2"});
}

TEST_F(GapOutput, TheBudgetIsAWholeNumberUpToALimit) {
  auto Dumped = [&](Strings Words) {
    Words.emplace_back("--dump-config");
    const Outcome Ran = tidy(Words);
    return llvm::StringRef(Ran.Out)
        .split("Budget:")
        .second.split('\n')
        .first.trim()
        .str();
  };
  EXPECT_EQ(Dumped({}), "1");
  write(".cuda-tidy", "Budget: 4\nIncludeFolders: [.]\nChecks: '*'\n");
  EXPECT_EQ(Dumped({}), "4");
  EXPECT_EQ(Dumped({"--budget=100"}), "100");
  EXPECT_EQ(Dumped({"--config={Budget: 7}"}), "7");
  for (const std::string Bad : {"0", "101"}) {
    expectRefused(tidy({"--budget=" + Bad}), "from 1 to 100");
    expectRefused(tidy({"--config=Budget: " + Bad}), "from 1 to 100");
  }
  expectRefused(tidy({"--budget=1.5"}), "--budget");
  expectRefused(tidy({"--config=Budget: -1"}), "--config:1:9: invalid number");
}

} // namespace
} // namespace cudatidy::test
