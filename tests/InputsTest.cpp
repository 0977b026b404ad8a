// Runs the real program on both variants of every file in test-inputs/.
#include "Registry.h"
#include "driver/project/Database.h"
#include "support/Input.h"
#include "support/Paths.h"

#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/Support/Path.h"

#include <gtest/gtest.h>

using namespace llvm;

namespace cudatidy::test {
namespace {

Strings inputsIn(const std::string &Folder) {
  Strings Files = listFolder(Folder);
  erase_if(Files, [](StringRef File) { return !File.ends_with(".cu"); });
  return Files;
}

void expectGoodWording(StringRef Message) {
  ASSERT_FALSE(Message.empty());
  EXPECT_FALSE(isUpper(Message.front()))
      << "starts with a capital: " << Message.str();
  EXPECT_FALSE(Message.ends_with(".") || Message.trim() != Message)
      << "ends with a full stop, or has a stray space: " << Message.str();
}

class InputTest : public testing::Test, Workspace {
public:
  explicit InputTest(const std::string &Path)
      : Folder(sys::path::parent_path(Path)), Case(readFile(Path)),
        Rule("cuda-" + sys::path::filename(Folder).str()) {}

  void TestBody() override {
    for (const StringRef Path : listFolder(Folder))
      if (Path.ends_with(".h") || Path.ends_with(".cuh"))
        write(sys::path::filename(Path), readFile(Path.str()));
    checkCorrectVariant();
    if (Case.hasFault())
      checkFaultyVariant();
    else
      EXPECT_TRUE(Case.expected().empty()) << "an `expect` needs an `#if BUG`";
  }

private:
  [[nodiscard]] Outcome check(Strings Words) const {
    // Turns the folder's rule on if it is off by default.
    if (Rule != "cuda-clean")
      Words.push_back("--checks=" + Rule);
    append_range(Words, Case.words("options"));
    append_values(Words, "main.cu", "--");
    const Strings Flags = Case.words("flags");
    append_range(Words,
                 Flags.empty() ? Strings{"-std=c++17", "-arch=sm_90"} : Flags);
    return tidy(Words);
  }

  void checkCorrectVariant() const {
    write("main.cu", Case.variant(/*Faulty=*/false));
    const Outcome Ran = check({"--show-gaps"});
    EXPECT_TRUE(Ran.Status == 0 && Ran.findings().empty())
        << "the correct variant must draw nothing: " << Ran;
    std::set<std::string> Kinds;
    for (const Printed &Left : Ran.gaps())
      Kinds.insert(Left.Rule);
    const Strings Named = Case.words("gap");
    EXPECT_EQ(Kinds, std::set(Named.begin(), Named.end()))
        << "its gaps must be those that `// gap:` names: " << Ran;
  }

  void checkFaultyVariant() const {
    write("main.cu", Case.variant(/*Faulty=*/true));
    const Outcome Ran = check({"--fix", "--export-fixes=fixes.yaml"});
    SCOPED_TRACE(testing::Message() << "the faulty variant gave " << Ran);
    ASSERT_TRUE(Ran.Status == 0 || Ran.Status == 1);

    const auto Expected = Case.expected();
    std::set<std::string> Named;
    for (const auto &Rules : make_second_range(Expected))
      Named.insert(Rules.begin(), Rules.end());
    std::string Caught;
    for (const Printed &F : Ran.findings()) {
      EXPECT_TRUE(Named.contains(F.Rule)) << F.Rule << " is not expected";
      expectGoodWording(F.Message);
      for_each(F.Notes, expectGoodWording);
      if (F.Rule == Rule && F.File == "main.cu" && Expected.contains(F.Line) &&
          Expected.at(F.Line).contains(Rule))
        Caught += F.Message + "\n" + join(F.Notes, "\n") + "\n";
    }
    ASSERT_FALSE(Caught.empty()) << "no " << Rule << " on an `expect` line";
    for (const std::string &Text : Case.values("message"))
      EXPECT_TRUE(StringRef(Caught).contains(Text)) << "it lacks: " << Text;
    checkFix(Ran);
  }

  void checkFix(const Outcome &Before) const {
    const std::string Exported = read("fixes.yaml");
    clang::tooling::TranslationUnitDiagnostics All;
    yaml::Input Yaml(Exported);
    Yaml >> All;
    const size_t Fixed = count_if(
        All.Diagnostics, [](const auto &D) { return !D.Message.Fix.empty(); });
    if (Fixed == 0) {
      EXPECT_FALSE(is_contained(Case.values("fix"), "required"))
          << "the finding has no fix";
      return;
    }
    const Outcome After = check({});
    EXPECT_TRUE((After.Status == 0 || After.Status == 1) &&
                After.findings().size() + Fixed <= Before.findings().size())
        << "after the fix, the file must parse and the finding be gone: "
        << After << read("main.cu");
  }

  std::string Folder;
  Input Case;
  std::string Rule;
};

/// Each input is a test called `folder.file`, so that CTest can spread them
/// over the cores.
const bool Registered = [] {
  for (const std::string &Folder : listFolder(sourcePath("test-inputs")))
    for (const std::string &Path : inputsIn(Folder)) {
      // GoogleTest's filters take a dash to mean "except".
      std::string Suite = sys::path::filename(Folder).str();
      std::string Name = sys::path::stem(Path).str();
      replace(Suite, '-', '_');
      replace(Name, '-', '_');
      testing::RegisterTest(Suite.c_str(), Name.c_str(), nullptr, nullptr,
                            Path.c_str(), 1,
                            [Path] { return new InputTest(Path); });
    }
  return true;
}();

TEST(Inputs, EveryRuleHasAFaultyOne) {
  ASSERT_TRUE(Registered);
  for (const Rule *R : allRules()) {
    const StringRef Name = R->info().Name;
    EXPECT_TRUE(
        any_of(inputsIn(sourcePath("test-inputs/" + Name.split('-').second)),
               [](const std::string &Path) {
                 return Input(readFile(Path)).hasFault();
               }))
        << Name.str();
  }
}

TEST(Inputs, VariantsKeepTheirLineNumbers) {
  const Input Case("#if BUG\n#ifdef A\na\n#else\nb // expect: cuda-x | cuda-y\n"
                   "#endif\n#else\nc\n#endif  // BUG\nd");
  EXPECT_EQ(Case.variant(false), "\n\n\n\n\n\n\nc\n\nd\n");
  EXPECT_EQ(
      Case.variant(true),
      "\n#ifdef A\na\n#else\nb // expect: cuda-x | cuda-y\n#endif\n\n\n\nd\n");
  EXPECT_EQ(Case.expected(), (std::map<unsigned, std::set<std::string>>{
                                 {5, {"cuda-x", "cuda-y"}}}));
}

} // namespace
} // namespace cudatidy::test
