// Mutated input must give a result or a message, and never a crash or a hang.
#include "driver/OwnKeys.h"
#include "driver/project/BuildLog.h"
#include "driver/project/Outline.h"
#include "findings/Baseline.h"
#include "frontend/command/CommandLine.h"
#include "support/Seed.h"
#include "support/Workspace.h"

#include <random>

using namespace llvm;

namespace cudatidy::test {
namespace {

class Fuzz : public testing::Test, public Workspace {
protected:
  /// Gives \p Parse many mutants of \p Valid. Some must be accepted, and with
  /// \p CanFail some refused.
  static void mutate(const std::string &Valid, bool CanFail,
                     function_ref<Error(const std::string &)> Parse) {
    constexpr int Rounds = 3000;
    ASSERT_EQ(toString(Parse(Valid)), "");
    std::mt19937 Random(seed());
    int Refused = 0;
    for (int Round = 0; Round < Rounds; ++Round) {
      std::string Text = Valid;
      for (unsigned Edits = 1 + Random() % 6; Edits > 0; --Edits)
        edit(Text, Valid, Random);
      if (Error Failure = Parse(Text)) {
        ++Refused;
        ASSERT_NE(toString(std::move(Failure)), "") << Text;
      }
    }
    EXPECT_LT(Refused, Rounds);
    EXPECT_EQ(Refused > 0, CanFail);
  }

  [[nodiscard]] Error readCommand(const Strings &Words) const {
    Expected<CommandLine> Line = readCommandLine({path(""), "a.cu", Words, ""});
    return Line ? targetsOf(Line->Archs, {13, 0}).takeError()
                : Line.takeError();
  }

private:
  static void edit(std::string &Text, const std::string &Valid,
                   std::mt19937 &Random) {
    constexpr StringRef Marks = "\"'\\,=:-@$[]{}() \n\r#";
    const size_t At = Random() % (Text.size() + 1), Length = Random() % 12;
    switch (Random() % 8) {
    case 0:
      Text.resize(At);
      break;
    case 1:
      Text.insert(At, 1, static_cast<char>(Random()));
      break;
    case 2:
    case 3:
      Text.erase(At, Length);
      break;
    case 4:
    case 5:
      Text.insert(At, Valid, Random() % Valid.size(), 2 * Length);
      break;
    default:
      Text.insert(At, 1 + Length / 10, Marks[Random() % Marks.size()]);
    }
  }
};

const std::string Options =
    R"x(-ccbin g++ -DA=1,"B(x,y)=x" -I "a b",c -isystem=d -include e.h -std=c++17
-gencode arch=compute_80,code=[sm_80,sm_86] -arch=sm_90a -code=sm_90 -rdc=true
-Xcompiler "-fopenmp,-DC" -Xclang -include -Xclang f.h --default-stream per-thread -x cu)x";

TEST_F(Fuzz, CommandLines) {
  mutate("ccache nvcc " + Options, true, [&](const std::string &Text) {
    return readCommand(splitWords(Text));
  });
}

TEST_F(Fuzz, OptionsFiles) {
  write("inner", "-DINNER");
  mutate(Options + " -optf inner,inner @inner", true,
         [&](const std::string &Text) {
           write("outer", Text);
           return readCommand({"nvcc", "--options-file", "outer"});
         });
}

TEST_F(Fuzz, Baselines) {
  mutate(R"({"version": 1, "accepted": [
{"file": "a.cu", "rule": "cuda-data-race", "code": "a[i]=\"\u00e9\";", "after": "{"},
{"file": "../b.cu", "rule": "cuda-warp-mask", "code": ""}]})",
         true, [](const std::string &Text) {
           return Baseline::parse(Text, "/project").takeError();
         });
}

TEST_F(Fuzz, Configuration) {
  mutate(R"(Checks: '*'
IncludeFolders: [include, "a b"]
Launches:
  - Kernel: soft[a-m]*
    Block: [32, 8]
    Arguments: {n: 10}
  - {Kernel: other, SharedBytes: 16}
...
)",
         true, [](std::string Text) {
           return OwnKeys::take(Text, "config", "/project/config").takeError();
         });
}

TEST_F(Fuzz, BuildLogs) {
  mutate("make[1]: Entering directory '/a'\ncd b && X=1 nvcc \\\n -c 'c d.cu' "
         "-o e.o; (g++ f.cpp | g)\nmake[1]: Leaving directory '/a'\n",
         false, [](const std::string &Text) {
           for (const auto &Command : readBuildLog(Text, "/project"))
             EXPECT_EQ(Command.CommandLine.back(), Command.Filename) << Text;
           return Error::success();
         });
}

TEST_F(Fuzz, NinjaFiles) {
  write("rules", "more = -DB\n");
  mutate(R"(flags = -DA $$x ${flags}
include rules
rule cuda
  command = nvcc $flags $more -c $in $
    -o $out
build a.o | a.d: cuda a$ b.cu || first
  flags = $flags -DC
)",
         true, [&](const std::string &Text) {
           write("build.ninja", Text);
           return ninjaAsLog(path("build.ninja")).takeError();
         });
}

TEST_F(Fuzz, Outlines) {
  mutate(R"x(#include "a.h"
#define RUN(x) k<<<1, 2>>>(x)
namespace n { extern "C" { template <int N> __global__ void k(int *p) { f(R"(})"); } } }
struct S { S() : a{1} {} void operator()(int n) const { cudaFree(0); } };
)x",
         false, [](const std::string &Text) {
           for (const auto &Found : FileOutline::of(Text).Definitions)
             EXPECT_TRUE(StringRef(Text).contains(Found.Name)) << Text;
           return Error::success();
         });
}

} // namespace
} // namespace cudatidy::test
