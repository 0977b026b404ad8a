// What a run makes of its units' findings and gaps.
#include "driver/Merge.h"
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

class Merging : public CommandTest {
protected:
  Merging() { write("a.cu", "return *p;\nx = peek(s);\nx = peek(s);\n"); }

  [[nodiscard]] Location line(unsigned Number,
                              const std::string &File = "a.cu") const {
    const std::string Text = read(File);
    return {path(File), Number, 1, 2,
            llvm::to_vector(llvm::split(Text, '\n'))[Number - 1].str()};
  }

  /// A race of \p Kernel on \p Line, through the helper on line 1.
  [[nodiscard]] Finding race(const std::string &Kernel, unsigned Line) const {
    return {.At = line(Line),
            .Rule = "cuda-data-race",
            .InHelpers = {line(1)},
            .Kernel = Kernel};
  }

  [[nodiscard]] RunResult merged(const std::vector<UnitResult> &Units) const {
    std::vector<Task> Tasks;
    Tasks.reserve(Units.size());
    for (const UnitResult &Result : Units)
      Tasks.push_back({.Work = {path("a.cu")}, .Result = Result});
    RunResult Result;
    mergeResults(Tasks, Settings, Result);
    return Result;
  }

  /// "kernel:line" for each of \p Findings that is shown.
  [[nodiscard]] Strings shown(const std::vector<Finding> &Findings) const {
    Strings Shown;
    for (const Finding &F : merged({{.Findings = Findings}}).Findings)
      Shown.push_back(F.Kernel + ":" + std::to_string(F.At.Line));
    return Shown;
  }

  void accept(const std::vector<Finding> &Findings) {
    llvm::cantFail(Baseline::write(Findings, {}, path("b.json")));
    Settings.Accepted = llvm::cantFail(Baseline::read(path("b.json")));
  }

  RunSettings Settings;
};

TEST_F(Merging, GapsAreSortedFilteredAndCountedOnce) {
  write("lib.h", "x");
  const ReportedGap Early = {line(1), "k", "budget"};
  const ReportedGap Late = {line(3), "k", "budget"};
  const ReportedGap InHeader = {line(1, "lib.h"), "k", "budget"};
  const std::vector<UnitResult> Units = {{.Gaps = {Late, InHeader}},
                                         {.Gaps = {Late, Early}}};
  EXPECT_TRUE(merged(Units).Gaps == (std::vector{Early, Late}));
  Settings.LineFilter = {{"a.cu", {{2, 3}}}};
  EXPECT_TRUE(merged(Units).Gaps == std::vector{Late});
}

TEST_F(Merging, TwoKernelsAtOnePlaceStayTwoFindings) {
  EXPECT_EQ(shown({race("two", 2), race("one", 2), race("two", 2)}),
            (Strings{"one:2", "two:2"}));
}

TEST_F(Merging, ACommentInTheHelperOrAtTheCallSilences) {
  write("a.cu", "return *p; // NOLINT(cuda-data-race)\nx;\nx;\n");
  EXPECT_EQ(merged({{.Findings = {race("one", 2), race("two", 3)}}}).Silenced,
            2U);
  write("a.cu", "return *p; // NOLINT(cuda-warp-mask)\nx; // NOLINT\nx;\n");
  EXPECT_EQ(shown({race("one", 2), race("two", 3)}), Strings{"two:3"});
}

TEST_F(Merging, AnEntryHidesOnlyItsOwnKernel) {
  accept({race("one", 3)});
  EXPECT_EQ(shown({race("one", 3), race("new", 2), race("new", 3)}),
            (Strings{"new:2", "new:3"}));
  EXPECT_EQ(shown({race("new", 3)}), Strings{"new:3"});
  EXPECT_EQ(shown({race("one", 2), race("one", 3)}), Strings{"one:2"});
}

TEST_F(Merging, AnEntryWithoutAKernelHidesAllThatReachItsLine) {
  accept({{.At = line(1), .Rule = "cuda-data-race"}});
  const Finding Elsewhere = {
      .At = line(3), .Rule = "cuda-data-race", .Kernel = "other"};
  const Finding InPlace = {
      .At = line(1), .Rule = "cuda-data-race", .Kernel = "three"};
  EXPECT_EQ(shown({race("one", 2), race("one", 3), race("two", 3), InPlace,
                   Elsewhere}),
            Strings{"other:3"});
}

} // namespace
} // namespace cudatidy::test
