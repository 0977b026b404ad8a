// Where a finding stands, and whether its advice fits there.
#include "support/Samples.h"

#include "llvm/ADT/StringExtras.h"

namespace cudatidy::test {
namespace {

class UserFrames : public CommandTest {
protected:
  /// What is said of the race between a store and \p Read.
  [[nodiscard]] std::string adviceFor(const std::string &Read) const {
    write("a.cu", "__global__ void k(int *data) {\n__shared__ int s[64];\n"
                  "const int t = threadIdx.x;\ns[t] = data[t];\n" +
                      Read +
                      "\n}\nvoid run(int *data) { k<<<1, 64>>>(data); }");
    const Outcome Ran = tidy({"a.cu", "--", "-arch=sm_90"});
    expectErrors(Ran, {"a.cu:5"});
    return Ran.Out;
  }
};

/// The race is on line 6.
const std::string Mirror = R"(template <class T>
__device__ void mirror(T *data, T *stage) {
  for (int i = threadIdx.x; i < 64; i += blockDim.x)
    stage[i] = data[i];
  for (int i = threadIdx.x; i < 64; i += blockDim.x)
    data[i] = stage[63 - i];
})";

/// The call is on the third line.
std::string kernel(const std::string &Name, const std::string &Callee) {
  return "__global__ void " + Name + "(int *data) {\n__shared__ int s[64];\n" +
         Callee + "(data, s);\n}\nvoid run_" + Name + "(int *data) { " + Name +
         "<<<1, 64>>>(data); }\n";
}

bool holds(llvm::StringRef Text, llvm::StringRef Part) {
  return Text.contains(Part);
}

TEST_F(UserFrames, AFindingLeavesALibrary) {
  write("lib/tiles.h", "namespace tiles { " + Mirror + "}");
  write("a.cu", "#include <tiles.h>\n" + kernel("k", "tiles::mirror"));
  const Outcome Ran = tidy({"a.cu", "--", "-Ilib"});
  expectErrors(Ran, {"a.cu:4"});
  EXPECT_TRUE(holds(Ran.Out, "lib/tiles.h:6:")) << Ran;
  expectErrors(tidy({"a.cu", "--", "-isystem", "lib"}), {"a.cu:4"});
}

TEST_F(UserFrames, AFindingStaysInTheProjectsHelperUnlessThatIsExcluded) {
  write("lib/tiles.h", Mirror);
  write("a.cu", "#include <tiles.h>\n" + kernel("k", "mirror"));
  expectErrors(tidy({"a.cu", "--", "-Ilib"}), {"lib/tiles.h:6"});
  expectErrors(tidy({"--exclude-header-filter=lib/", "a.cu", "--", "-Ilib"}),
               {"a.cu:4"});
}

TEST_F(UserFrames, AFindingLeavesAnAccessorWhoseCommentStillCounts) {
  auto Check = [&](const std::string &Comment) {
    write("a.cu",
          "__device__ void put(int *p, int i) { p[i] = 1; }" + Comment +
              "\n__global__ void k() {\n__shared__ int s[32];\n"
              "put(s, threadIdx.x);\n}\nvoid run() { k<<<1, 64>>>(); }");
    return tidy({"a.cu"});
  };
  expectErrors(Check(""), {"a.cu:4"});
  expectClean(Check(" // NOLINT"));
}

TEST_F(UserFrames, ABaselineForOneKernelDoesNotHideAnother) {
  write("a.cu", Mirror + "\n" + kernel("first", "mirror"));
  ASSERT_EQ(tidy({"--write-baseline=known.json", "a.cu"}).Status, 0);
  write("a.cu",
        Mirror + "\n" + kernel("first", "mirror") + kernel("second", "mirror"));
  expectErrors(tidy({"a.cu"}), {"a.cu:6", "a.cu:6"});
  const Outcome Ran = tidy({"--baseline=known.json", "a.cu"});
  expectErrors(Ran, {"a.cu:6"});
  EXPECT_TRUE(holds(Ran.Out, "second") && !holds(Ran.Out, "first")) << Ran;
}

TEST_F(UserFrames, TheAdvisedBarrierFits) {
  const std::string InWarp = adviceFor("data[t] = s[t ^ 1];");
  EXPECT_TRUE(holds(InWarp, "__syncwarp()")) << InWarp;
  const std::string Across = adviceFor("data[t] = s[63 - t];");
  EXPECT_TRUE(holds(Across, "__syncthreads()")) << Across;
  const std::string Divergent = adviceFor("if (t < 8) data[t] = s[63 - t];");
  EXPECT_TRUE(holds(Divergent, "outside the branch")) << Divergent;
  EXPECT_FALSE(holds(Divergent, "__syncthreads()")) << Divergent;
}

} // namespace
} // namespace cudatidy::test
