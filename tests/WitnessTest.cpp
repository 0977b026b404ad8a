// The witness in each format, and the reproducers.
#include "support/Faults.h"
#include "support/Json.h"
#include "support/Samples.h"

#include "llvm/Support/Program.h"

namespace cudatidy::test {
namespace {

using llvm::StringRef;
using llvm::json::Value;

class Witnesses : public CommandTest {
protected:
  [[nodiscard]] Outcome check(const std::string &Text,
                              const std::string &Flag) const {
    write("a.cu", Text);
    return tidy({Flag, "a.cu", "--", "-arch=sm_90", "-DSAID=it's"});
  }

  [[nodiscard]] Value witnessOf(const std::string &Text) const {
    return parsed(
        at(parsed(check(Text, "--format=json").Out), "findings/0/witness"));
  }

  /// "line [lanes] part: text" for each step.
  static Strings stepsOf(const Value &Witness) {
    Strings Steps;
    const Value All = parsed(at(Witness, "steps"));
    for (const Value &Step : *All.getAsArray())
      Steps.push_back(at(Step, "line") + " " + at(Step, "lanes") + " " +
                      at(Step, "part") + ": " + at(Step, "text"));
    return Steps;
  }
};

TEST_F(Witnesses, AnOverrunHasItsLaunchAndEachThreadsElement) {
  const Value Found = witnessOf(Overrun);
  EXPECT_EQ(at(Found, "launch/kernel"), "spill<float>");
  EXPECT_EQ(at(Found, "launch/grid"), "[3,1,1]");
  EXPECT_EQ(at(Found, "launch/arguments/0/contents"),
            R"([{"buffer":0,"bytes":8,"offset":0,"value":8},)"
            R"({"bytes":4,"offset":8,"value":700}])");
  EXPECT_EQ(at(Found, "launch/arguments/1/value"), "0.5");
  EXPECT_EQ(at(Found, "launch/buffers/0/bytes"), "4000");
  EXPECT_EQ(at(Found, "extent/bound/offset"), "512");
  EXPECT_EQ(at(Found, "extent/stretches"),
            R"([{"count":256,"offset":0,"stride":4,"thread":0}])");
  EXPECT_EQ(at(Found, "path/0/message"), "calls 'start'");
  EXPECT_EQ(at(Found, "path/1/line"), "6");
  EXPECT_EQ(witnessOf(Overrun), Found) << "from the cache";
}

TEST_F(Witnesses, ARaceHasBothThreadsAndTheLastBarrier) {
  EXPECT_EQ(
      llvm::ArrayRef<std::string>(stepsOf(witnessOf(Race))).take_back(3).vec(),
      (Strings{"5 [0,1] context: the block's barrier",
               "6 [0] counterpart: writes 'stage[63]'",
               "7 [1] fault: reads 'stage[63]'"}));
  const std::string Text = check(Race, "--quiet").Out;
  for (const StringRef Line : {"    5 |", "    6 |", "    7 |"})
    EXPECT_TRUE(StringRef(Text).contains(Line)) << Text;
  const Value Flows = parsed(at(parsed(check(Race, "--format=sarif").Out),
                                "runs/0/results/0/codeFlows/0/threadFlows"));
  EXPECT_EQ(at(Flows, "0/message/text"), "thread 63");
  EXPECT_EQ(at(Flows, "1/message/text"), "thread 0");
}

TEST_F(Witnesses, ARaceLeavesOutOtherElementsAndFoldsRepeats) {
  EXPECT_EQ(stepsOf(witnessOf(R"(__global__ void twice(int *data) {
  __shared__ int stage[32];
  stage[threadIdx.x] = 0;
  __syncwarp(), __syncwarp(), __syncwarp();
  for (int i = 0; i < 32; ++i) data[threadIdx.x] += stage[i];
  if (threadIdx.x == 0) stage[0] = 1;
}
void start(int *data) { twice<<<1, 32>>>(data); }
)")),
            (Strings{"3 [1] context: writes 'stage[0]'",
                     "4 [0,1] context: a warp's or tile's barrier, and 2 more",
                     "5 [0] counterpart: reads 'stage[0]'",
                     "6 [1] fault: writes 'stage[0]'"}));
}

TEST_F(Witnesses, AnExtentSaysWhatIsWrongWithIt) {
  const std::string Launch = R"(
void start() {
  float *data;
  cudaMalloc(&data, 400), cudaMemset(data, 0, 400);
  k<<<100 / 32, 32>>>(data, 100);
  cudaFree(data);
})";
  const std::string Kernel = "__global__ void k(float *data, int n) {\n"
                             "int i = blockIdx.x * blockDim.x + threadIdx.x;\n";
  EXPECT_EQ(at(witnessOf(Kernel + "if (i < n) data[i] = 1; }" + Launch),
               "extent/notLaunched"),
            "true");
  EXPECT_EQ(at(witnessOf(Kernel + "if (i == 1) *(float2 *)(data + i) = {}; }" +
                         Launch),
               "extent/alignment"),
            R"({"bytes":8,"offset":0})");
}

TEST_F(Witnesses, ADeadlockHasRolesAndArrivals) {
  const Value Found = witnessOf(Deadlock);
  EXPECT_EQ(at(Found, "lanes"), R"(["warp 0","warp 1"])");
  const Strings Steps = stepsOf(Found);
  EXPECT_EQ(Steps.back(), "12 [1] fault: waits at 'full', for ever");
  EXPECT_EQ(at(Found, "steps/" + std::to_string(Steps.size() - 1) + "/state"),
            "phase 0: 1 of 33 arrivals to come");
}

TEST_F(Witnesses, AMissingWaitHasALaneForEachStream) {
  EXPECT_EQ(stepsOf(witnessOf(MissingWait)),
            (Strings{"7 [1] counterpart: the kernel 'fill' writes 'device'",
                     "8 [2] fault: cudaMemcpyAsync reads 'device'"}));
}

TEST_F(Witnesses, AReproducerSaysHowToRunItAndWhatToExpect) {
  EXPECT_TRUE(check(Race, "--reproduce=out").says("wrote 1 reproducer"));
  const std::string Text = read("out/a-7-data-race.cu");
  for (const StringRef Part :
       {"nvcc -w -G", "Expect: a report of a race.", "-arch=sm_90",
        R"('-DSAID=it'\''s')", "--tool racecheck",
        "cuda_tidy::variable(::last)", "&::mirror", "dim3(64, 1, 1)"})
    EXPECT_TRUE(StringRef(Text).contains(Part)) << Part.str();
  EXPECT_FALSE(StringRef(Text).contains("MAY HANG"));
  EXPECT_EQ(check(Deadlock, "--reproduce=out").Status, 1);
  EXPECT_TRUE(
      StringRef(read("out/a-12-barrier-deadlock.cu")).contains("MAY HANG"));
  EXPECT_TRUE(check(faulty(), "--reproduce=out")
                  .says("no reproducer for cuda-kernel-param-size at a.cu:1"));
}

TEST_F(Witnesses, AReproducerLaunchesOnlyTheBlocksThatItNeeds) {
  auto WithRow = [&](const std::string &Row) {
    EXPECT_EQ(check("__device__ size_t row() { return " + Row + R"(; }
__global__ void mirror(int *data) {
  __shared__ int stage[64];
  stage[threadIdx.x] = data[row() * 65536];
  data[row() * 65536 + 1 + threadIdx.x] = stage[63 - threadIdx.x];
}
void start(int *data) { mirror<<<1000000, 64>>>(data); })",
                    "--reproduce=out")
                  .Status,
              1);
    return read("out/a-5-data-race.cu");
  };
  const std::string Short = WithRow("blockIdx.x");
  EXPECT_TRUE(StringRef(Short).contains("/*grid*/ dim3(256, 1, 1)")) << Short;
  EXPECT_TRUE(StringRef(Short).contains("buffer0(133693960, 0)")) << Short;
  EXPECT_TRUE(StringRef(WithRow("gridDim.x - 1 - blockIdx.x"))
                  .contains("/*grid*/ dim3(1000000, 1, 1)"));
}

TEST_F(Witnesses, AReproducerOfAMatrixLoadIsOptimised) {
  EXPECT_EQ(check(R"(#include <mma.h>
using namespace nvcuda::wmma;
__global__ void load(const half *from) {
  fragment<matrix_a, 16, 16, 16, half, row_major> tile;
  load_matrix_sync(tile, from, 17);
}
void start(half *from) { load<<<1, 32>>>(from); })",
                  "--reproduce=.")
                .Status,
            1);
  EXPECT_TRUE(
      StringRef(read("a-5-misaligned-cast.cu")).contains("nvcc -w -lineinfo"));
}

TEST_F(Witnesses, AReproducerSaysThatAShuffleMayHideItsRace) {
  EXPECT_EQ(check(R"(__global__ void mirror(int *data) {
  __shared__ int stage[32];
  stage[threadIdx.x] = data[threadIdx.x];
  const int first = __shfl_sync(~0u, data[32], 0);
  data[threadIdx.x] = stage[31 - threadIdx.x] + first;
}
void start(int *data) { mirror<<<1, 32>>>(data); })",
                  "--reproduce=.")
                .Status,
            1);
  EXPECT_TRUE(StringRef(read("a-5-data-race.cu")).contains("shuffle or vote"));
}

TEST_F(Witnesses, AFolderMadeForReproducersIsNotSearched) {
  write("a.cu", Race);
  write("src/b.cu", Correct);
  const Outcome Before = tidy({});
  EXPECT_EQ(tidy({"--reproduce=out"}).Status, 1);
  EXPECT_EQ(tidy({}).Err, Before.Err);
  EXPECT_TRUE(Before.says("2 files; 2 kernels")) << Before;
  // One that was there before may hold the project's own.
  EXPECT_EQ(tidy({"--reproduce=src", "src/b.cu"}).Status, 0);
  EXPECT_EQ(tidy({}).Err, Before.Err);
}

TEST_F(Witnesses, AReproducerReplacesOnlyAReproducer) {
  for (int Time = 0; Time < 2; ++Time)
    EXPECT_EQ(check(Race, "--reproduce=.").Status, 1);
  write("a-7-data-race.cu", Correct);
  expectRefused(check(Race, "--reproduce=."), "is not a reproducer");
  EXPECT_EQ(read("a-7-data-race.cu"), Correct);
}

TEST_F(Witnesses, AReproducerBuildsWithItsOwnCommand) {
  if (!llvm::sys::findProgramByName("nvcc"))
    GTEST_SKIP() << "this needs nvcc";
  write(
      "a b.cu",
      Overrun + "void elsewhere();\nvoid other() { elsewhere(); }\n" +
          R"(__global__ void only90a() { asm volatile("wgmma.fence.sync.aligned;"); })");
  EXPECT_EQ(tidy({"--reproduce=.", "a b.cu", "--", "-arch=sm_90a"}).Status, 1);
  const std::string Text = read("a_b-4-shared-size-mismatch.cu");
  const Outcome Built =
      run({"sh", "-c",
           StringRef(Text).split("Build:").second.split('\n').first.str()});
  EXPECT_EQ(Built.Status, 0) << Built;
  EXPECT_TRUE(read("a_b-4-shared-size-mismatch").starts_with("\177ELF"));
}

} // namespace
} // namespace cudatidy::test
