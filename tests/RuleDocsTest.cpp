#include "Registry.h"
#include "findings/RulePage.h"
#include "support/Paths.h"
#include "support/Samples.h"

#include "llvm/Support/Regex.h"

namespace cudatidy::test {
namespace {

using RuleDocs = CommandTest;

TEST_F(RuleDocs, AreUpToDate) {
  const Outcome Made = run({"BUILD_DIR=" + buildPath(""),
                            sourcePath("scripts/update-rule-docs"), "rules"});
  ASSERT_EQ(Made.Status, 0) << Made;
  const Outcome Compared =
      run({"diff", "-ru", sourcePath("docs/rules"), "rules"});
  EXPECT_EQ(Compared.Status, 0) << "run scripts/update-rule-docs\n" << Compared;
}

TEST_F(RuleDocs, FollowOneForm) {
  std::set<llvm::StringRef> Names;
  for (const Rule *R : allRules()) {
    const RuleInfo &Info = R->info();
    SCOPED_TRACE(Info.Name.str());
    EXPECT_TRUE(llvm::Regex("^cuda(-[a-z]+)+$").match(Info.Name));
    EXPECT_TRUE(Names.insert(Info.Name).second);
    EXPECT_TRUE(Info.Summary.ends_with(".") && !Info.Summary.contains('\n'));
    EXPECT_TRUE(Info.Page.contains("## "));
  }
  EXPECT_FALSE(Names.empty());
}

TEST_F(RuleDocs, SayHowToTurnOnAndConfigure) {
  const RuleOption Limit = {"Limit", "4", "The limit."};
  EXPECT_EQ(rulePage({"cuda-x", "Finds x.", "\n## Why\n\nSo.\n", Limit, false}),
            "# cuda-x\n\nFinds x.\n\n"
            "Off by default: turn it on with `--checks=cuda-x`.\n\n"
            "## Why\n\nSo.\n\n## Options\n\n"
            "Set these under `CheckOptions` in `.cuda-tidy`.\n\n"
            "- `cuda-x.Limit` (default `4`): The limit.\n");
}

} // namespace
} // namespace cudatidy::test
