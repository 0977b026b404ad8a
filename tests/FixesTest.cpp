#include "findings/Fixes.h"
#include "driver/project/Database.h"
#include "support/Samples.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

namespace cudatidy::test {
namespace {

namespace fs = llvm::sys::fs;

class Fixes : public CommandTest {
protected:
  /// A finding whose fix is \p Edits, with their files relative to the root.
  [[nodiscard]] Finding fixing(std::vector<Edit> Edits) const {
    for (Edit &E : Edits)
      E.File = path(E.File);
    return {{Edits.front().File, 1, 1}, "cuda-x", Level::Error, "x", {}, Edits};
  }

  /// The files as they are now.
  static Checksums checksums(llvm::ArrayRef<Finding> Findings) {
    Checksums All;
    for (const Finding &F : Findings)
      for (const Edit &E : F.Fix)
        All.emplace(E.File, llvm::xxh3_64bits(readFile(E.File)));
    return All;
  }

  static FixOutcome apply(llvm::ArrayRef<Finding> Findings) {
    return applyFixes(Findings, checksums(Findings));
  }
};

TEST_F(Fixes, KeepModeLineEndsAndEncoding) {
  write("a.cu", "\xEF\xBB\xBF// \xE9\r\nold;\r\n");
  const auto Mode = fs::owner_all | fs::group_read;
  ASSERT_FALSE(fs::setPermissions(path("a.cu"), Mode));
  EXPECT_EQ(apply({fixing({{"a.cu", 9, 3, "one;\ntwo"}})}).Applied, 1U);
  EXPECT_EQ(read("a.cu"), "\xEF\xBB\xBF// \xE9\r\none;\r\ntwo;\r\n");
  EXPECT_EQ(*fs::getPermissions(path("a.cu")), Mode);
  EXPECT_EQ(listFolder(path("")).size(), 1U) << "a temporary file was left";
}

TEST_F(Fixes, MakeASharedEditOnce) {
  write("a.h", "f(n)");
  const Finding Scaled = fixing({{"a.h", 3, 0, " * 4"}});
  EXPECT_EQ(apply({Scaled, Scaled}).Applied, 2U);
  EXPECT_EQ(read("a.h"), "f(n * 4)");
}

TEST_F(Fixes, KeepTheOrderOfEditsAtOnePlace) {
  write("a.cu", "x");
  apply({fixing({{"a.cu", 0, 1, "y"},
                 {"a.cu", 0, 0, "b"},
                 {"a.cu", 0, 0, "a"},
                 {"a.cu", 1, 0, "z"}})});
  EXPECT_EQ(read("a.cu"), "bayz");
}

TEST_F(Fixes, SkipAllOfAFixThatConflicts) {
  write("a.cu", "0123456789");
  const std::vector<Finding> Findings = {
      fixing({{"a.cu", 2, 3, "A"}}),
      fixing({{"a.cu", 9, 1, "B"}, {"a.cu", 4, 2, "B"}}),
      fixing({{"a.cu", 5, 1, "C"}})};
  EXPECT_EQ(apply(Findings).Applied, 2U);
  EXPECT_EQ(read("a.cu"), "01AC6789");
  EXPECT_EQ(conflictingFixes(Findings), std::vector{&Findings[1]});
}

TEST_F(Fixes, LeaveChangedAndReadOnlyFilesAlone) {
  write("a.cu", "a");
  write("b.h", "b");
  const Finding Both = fixing({{"a.cu", 0, 1, "x"}, {"b.h", 0, 1, "y"}});
  const Checksums Before = checksums(Both);
  // An edit may keep the size and bear an old time stamp.
  write("a.cu", "A");
  ASSERT_EQ(run({"touch", "-d", "2001-01-01", "a.cu"}).Status, 0);
  const FixOutcome Stale = applyFixes(Both, Before);
  ASSERT_EQ(Stale.Problems.size(), 1U);
  EXPECT_TRUE(
      Stale.Problems[0].Message.ends_with("while it was being checked"));

  ASSERT_FALSE(fs::setPermissions(path("b.h"), fs::all_read));
  const FixOutcome ReadOnly = apply(Both);
  ASSERT_EQ(ReadOnly.Problems.size(), 1U);
  EXPECT_EQ(ReadOnly.Problems[0].At.File, path("b.h"));
  EXPECT_EQ(read("a.cu") + read("b.h"), "Ab");
}

TEST_F(Fixes, DoNotMindATouchedFileButTwoCheckedContents) {
  write("a.h", "a");
  const Finding Change = fixing({{"a.h", 0, 1, "x"}});
  Checksums Checked = checksums(Change);
  Checked.emplace(path("a.h"), 0);
  EXPECT_EQ(applyFixes(Change, Checked).Applied, 0U);
  Checked = checksums(Change);
  write("a.h", "a");
  EXPECT_EQ(applyFixes(Change, Checked).Applied, 1U);
}

TEST_F(Fixes, AreExportedForClangApplyReplacements) {
  const auto Program =
      llvm::sys::findProgramByName("clang-apply-replacements-22");
  if (!Program)
    GTEST_SKIP() << "clang-apply-replacements-22 is not on PATH";
  write("a.cu", "f(n);\n");
  write("fixes/a.yaml", "");
  ASSERT_EQ(toString(exportFixes({fixing({{"a.cu", 2, 1, "'\"': #"}}),
                                  fixing({{"a.cu", 2, 2, "conflict"}})},
                                 path("fixes/a.yaml"))),
            "");
  const Outcome Ran = run({*Program, "fixes"});
  EXPECT_EQ(read("a.cu"), "f('\"': #);\n") << Ran;
}

} // namespace
} // namespace cudatidy::test
