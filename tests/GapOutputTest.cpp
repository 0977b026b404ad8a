// Gaps in each format, and the budget's flag and key.
#include "findings/TextOutput.h"
#include "findings/formats/Formats.h"
#include "support/Json.h"
#include "support/Samples.h"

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
