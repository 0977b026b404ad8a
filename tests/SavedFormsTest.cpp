// However a project's files are saved, it gives the same result.
#include "support/Samples.h"

#include "llvm/ADT/StringExtras.h"

namespace cudatidy::test {
namespace {

using llvm::StringRef;

const std::map<std::string, std::string> Files = {
    {".cuda-tidy", "IncludeFolders:\n  - include\nLaunches:\n"
                   "  - Kernel: declared\n    Block: [128]\n"},
    {"compile_commands.json",
     "[{\"directory\": \".\", \"file\": \"fill.cu\",\n"
     "  \"command\": \"nvcc --options-file flags -c fill.cu\"},\n"
     " {\"directory\": \".\", \"file\": \"use.cpp\",\n"
     "  \"arguments\": [\"g++\", \"-c\", \"use.cpp\"]}]\n"},
    {"flags", "-DSIZE=64\n-arch=sm_80\n"},
    {"include/fill.h", "#pragma once\nvoid fill(int *out, int block);\n"},
    {"use.cpp", "#include <fill.h>\nvoid use(int *out) { fill(out, 96); }\n"},
    {"fill.cu", R"(#include <fill.h>
#define STAGE(out) __shared__ int stage[SIZE]; \
  stage[threadIdx.x] = 1; out[threadIdx.x] = stage[threadIdx.x]
__global__ void launched(int *out) { STAGE(out); }
__global__ void declared(int *out) { STAGE(out); }
// NOLINTNEXTLINE(cuda-shared-size-mismatch)
__global__ void silenced(int *out) { STAGE(out); }
void fill(int *out, int block) {
  launched<<<1, block>>>(out);
  silenced<<<1, block>>>(out);
}
)"}};

class SavedForms : public CommandTest {
protected:
  using Saver = std::function<std::string(StringRef Name, StringRef Text)>;

  /// Each finding's place and message.
  [[nodiscard]] Strings check(const std::string &Folder,
                              const Saver &Save) const {
    for (const auto &[Name, Text] : Files)
      write(llvm::join_items('/', Folder, Name), Save(Name, Text));
    const Outcome Ran = tidy({}, Folder);
    expectErrors(Ran, {"fill.cu:4", "fill.cu:5"});
    Strings Messages;
    for (const Printed &F : Ran.findings())
      Messages.push_back(F.Message);
    return Messages;
  }

  void expectSame(const std::string &Folder, const Saver &Save) const {
    EXPECT_EQ(check(Folder, Save), check("clean", unchanged));
  }

  static std::string unchanged(StringRef /*Name*/, StringRef Text) {
    return Text.str();
  }
};

TEST_F(SavedForms, AByteOrderMark) {
  expectSame("marked", [](StringRef, StringRef Text) {
    return "\xEF\xBB\xBF" + Text.str();
  });
}

TEST_F(SavedForms, WindowsLineEnds) {
  expectSame("windows", [](StringRef, StringRef Text) {
    return llvm::join(llvm::split(Text, '\n'), "\r\n");
  });
}

TEST_F(SavedForms, NoFinalLineEnd) {
  expectSame("cut",
             [](StringRef, StringRef Text) { return Text.rtrim().str(); });
}

TEST_F(SavedForms, Latin1Comments) {
  expectSame("latin", [](StringRef Name, StringRef Text) {
    if (Name == "flags" || Name.ends_with(".json"))
      return Text.str();
    const auto [First, Rest] = Text.split('\n');
    return (First + (Name.starts_with(".") ? " #" : " //") +
            " gr\xF6\xDF"
            "e caf\xE9\n" +
            Rest)
        .str();
  });
}

TEST_F(SavedForms, SpacesAccentsAndMarksInThePath) {
  expectSame("my s\xC3\xA9rie (1) [#$,'=]", unchanged);
  expectSame("caf\xE9", unchanged);
}

TEST_F(SavedForms, BehindALink) {
  write("real/.keep", "");
  ASSERT_EQ(run({"ln", "-s", "real", "link"}).Status, 0);
  expectSame("link", unchanged);
}

TEST_F(SavedForms, Utf16IsNamedAsTheCause) {
  for (const auto &[Wide, Original] : Files) {
    // A caller that was not named is not the user's concern.
    if (Wide == "use.cpp")
      continue;
    for (const auto &[Name, Text] : Files)
      write(Name, Text);
    std::string Bytes = "\xFF\xFE";
    for (const char C : Original)
      Bytes += {C, '\0'};
    write(Wide, Bytes);
    const Outcome Ran = tidy({});
    expectRefused(Ran, "UTF-16");
    EXPECT_TRUE(Ran.says(Wide)) << Ran;
  }
}

} // namespace
} // namespace cudatidy::test
