#include "findings/KernelTable.h"
#include "findings/TextOutput.h"

#include <gtest/gtest.h>

namespace cudatidy::test {
namespace {

std::string printed(const Finding &F) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  printFinding(Out, F);
  return Text;
}

TEST(Output, AFindingShowsItsLineAndNotes) {
  EXPECT_EQ(printed({{"/p/a.cu", 9, 3, 7, "  s[i] = 0;"},
                     "cuda-x",
                     Level::Possible,
                     "too far",
                     {{{"/p/a.h", 7, 20}, "sized here"}}}),
            "/p/a.cu:9:3: warning: possible: too far [cuda-x]\n"
            "    9 |   s[i] = 0;\n"
            "      |   ^~~~\n"
            "/p/a.h:7:20: note: sized here\n");
}

TEST(Output, TheCaretStaysUnderTabsAccentsAndControlCharacters) {
  EXPECT_EQ(printed({{"/p/a.cu", 1, 7, 9, "\t\xC3\xA9\033\xE9 ab"},
                     "cuda-x",
                     Level::Error,
                     "two\nlines"}),
            "/p/a.cu:1:7: error: two<0A>lines [cuda-x]\n"
            "    1 |         \xC3\xA9<1B><E9> ab\n"
            "      |                   ^~\n");
}

TEST(Output, OneCauseIsSaidOnce) {
  auto Unit = [](const std::string &File, unsigned Line, const char *Why) {
    return std::vector<Problem>{{{Line ? File : "", Line, 1}, Why},
                                {{File}, "unchecked"}};
  };
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  for (const Cause &Shared :
       byCause({Unit("/a", 0, "no x.h"), Unit("/b", 0, "no y.h"),
                Unit("/c", 0, "no x.h"), Unit("/d", 2, "unknown 'T'"),
                Unit("/e", 3, "unknown 'T'"), Unit("/f", 4, "expected ';'"),
                Unit("/g", 5, "expected ';'")}))
    printCause(Out, Shared);
  EXPECT_EQ(Text, "cuda-tidy: error: no x.h\n"
                  "/a: error: unchecked\n"
                  "/a: note: the same for 1 more file: /c\n"
                  "cuda-tidy: error: no y.h\n"
                  "/b: error: unchecked\n"
                  "/d:2:1: error: unknown 'T'\n"
                  "/d:2:1: note: the same for 1 more place: /e:3:1\n"
                  "/d: error: unchecked\n"
                  "/d: note: the same for 1 more file: /e\n"
                  "/f:4:1: error: expected ';'\n"
                  "/f: error: unchecked\n"
                  "/g:5:1: error: expected ';'\n"
                  "/g: error: unchecked\n");
}

TEST(Output, ALongListOfPlacesStillNamesEachFile) {
  Cause Shared = {{{"/a", 1, 1}, "unknown 'T'"}};
  for (const char *File : {"/a", "/b"})
    for (unsigned Line = 2; Line < 9; ++Line)
      Shared.Others.push_back({File, Line, 1});
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  printCause(Out, Shared);
  EXPECT_TRUE(Text.ends_with("14 more places: /a:2:1, /a:3:1, /a:4:1, /a:5:1, "
                             "/a:6:1, /b:2:1, ...\n"))
      << Text;
}

TEST(Output, TheKernelTableSaysWhatIsUndecidedAndWhy) {
  const KernelRow Launched = {.Launch = {"/p/a.cu", 30},
                              .Name = "reduce",
                              .Grid = "?",
                              .Block = "256",
                              .ParameterBytes = 20,
                              .SharedBytes = "1024",
                              .ResidentBlocks = 8,
                              .BindingLimit = "threads",
                              .Shared = {4, 1},
                              .Global = {1, 0, {{"loaded index", 2}}}};
  const KernelRow Unlaunched = {.Definition = {"/p/a.cu", 5},
                                .Name = std::string(40, 'k'),
                                .Grid = "?",
                                .Block = "?",
                                .SharedBytes = "0"};
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  printKernelTable(Out, {Launched, Unlaunched});
  const auto [Table, Legend] = llvm::StringRef(Text).split("\n\n");
  EXPECT_EQ(Table.str(),
            "Kernel  Grid  Block  Params  Shared  Blocks/SM    "
            "Shared accesses  Global accesses  Launch\n"
            "reduce  ?     256    20      1024    8 (threads)  "
            "4 / 1 / 0        1 / 0 / 2        /p/a.cu:30\n"
            "    2 global undecided: loaded index\n" +
                Unlaunched.Name +
                "\n        ?     ?      0       0       ?            "
                "0 / 0 / 0        0 / 0 / 0        "
                "none seen; defined at /p/a.cu:5");
  EXPECT_TRUE(Legend.contains("Registers are not known"));
}

} // namespace
} // namespace cudatidy::test
