// What `--possible` shows, and in which order.
#include "support/Workspace.h"

#include <gtest/gtest.h>

namespace cudatidy::test {
namespace {

class Possible : public testing::Test, public Workspace {
protected:
  Outcome check(const std::string &Code) {
    write("a.cu", "__global__ void mark(char *p) { *p = 1; }\n" + Code);
    return tidy({"--possible", "--checks=-cuda-data-race", "a.cu", "--"});
  }
};

TEST_F(Possible, ComesAfterWhatIsCertainAndTheSoonestFirst) {
  const Outcome Ran = check(R"(
void late(char *p, int rows) { mark<<<dim3(1, rows / 8), 1>>>(p); }
void soon(char *p, int lines) { mark<<<dim3(1, lines), 1>>>(p); }
void always(char *p) { mark<<<1, 2000>>>(p); })");
  EXPECT_EQ(Ran.places(), (Strings{"a.cu:5", "a.cu:4", "a.cu:3"})) << Ran;
}

TEST_F(Possible, OneSizeThatBreaksTwoLaunchesIsOneFinding) {
  const Outcome Ran = check(R"(void run(char *p, int rows) {
  mark<<<dim3(1, rows / 8), 1>>>(p);
  mark<<<dim3(1, rows), 1>>>(p);
})");
  EXPECT_EQ(Ran.places(), Strings{"a.cu:4"}) << Ran;
}

TEST_F(Possible, ASizeAtWhichNoGpuHoldsTheDataIsLeftOut) {
  const auto WithRows = [&](const std::string &Bytes) {
    return check("void run(size_t rows) { char *p; cudaMalloc(&p, rows * " +
                 Bytes + "); mark<<<dim3(1, rows), 1>>>(p); cudaFree(p); }");
  };
  EXPECT_EQ(WithRows("4096").places(), Strings{"a.cu:2"});
  EXPECT_EQ(WithRows("(1 << 24)").places(), Strings{});
}

TEST_F(Possible, AnOverflowOnTheHostCountsOnlyForTheGpusData) {
  const Outcome Ran =
      check(R"(void run(char *p, long *area, int w, int h, int d) {
  *area = w * d;
  cudaMemset(p, 0, 1);
  char *image;
  cudaMalloc(&image, w * h);
  cudaFree(image);
})");
  EXPECT_EQ(Ran.places(), Strings{"a.cu:6"}) << Ran;
}

TEST_F(Possible, AnIndexFromOutOfSightIsNotBlamedOnTheKernel) {
  const Outcome Ran = check(R"(__global__ void pick(int *out, int which) {
  __shared__ int four[4];
  four[which] = 1;
  *out = four[which];
}
void run(int *out, int which) { pick<<<1, 1>>>(out, which); })");
  EXPECT_EQ(Ran.places(), Strings{}) << Ran;
}

TEST_F(Possible, AStatedRangeSilencesIt) {
  const std::string Code =
      "void run(char *p, int rows) { mark<<<dim3(1, rows), 1>>>(p); }";
  EXPECT_EQ(check(Code).places(), Strings{"a.cu:2"});
  write(".cuda-tidy", "Ranges: {rows: [1, 65535], rws: [1, 2]}");
  const Outcome Ran = check(Code);
  EXPECT_EQ(Ran.places(), Strings{}) << Ran;
  EXPECT_TRUE(Ran.says("range 'rws'") && !Ran.says("range 'rows'")) << Ran;
}

TEST_F(Possible, ARangeHoldsInTheHostsViewAndTheDevices) {
  write(".cuda-tidy", "Ranges: {lanes: [32, 64]}");
  const Outcome Ran = check(R"(#ifdef __CUDA_ARCH__
constexpr bool OnDevice = true;
#endif
void run(char *p, int lanes) { mark<<<1, 1, lanes * 4>>>(p); })");
  EXPECT_EQ(Ran.places(), Strings{}) << Ran;
  EXPECT_EQ(Ran.Status, 0) << Ran;
}

TEST_F(Possible, ARangeThatIsNoPairIsRefused) {
  for (const std::string Ends : {"[1]", "[9, 1]", "[1, 2, 3]"}) {
    write(".cuda-tidy", "Ranges: {rows: " + Ends + "}");
    const Outcome Ran = check("");
    EXPECT_TRUE(Ran.Status == 2 && Ran.says("the range of 'rows'")) << Ran;
  }
}

} // namespace
} // namespace cudatidy::test
