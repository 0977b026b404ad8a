// What is assumed, proved and given up on, as the command shows it.
#include "support/Samples.h"

#include "llvm/Support/Regex.h"

namespace cudatidy::test {
namespace {

class Kernels : public CommandTest {
protected:
  /// Expects a match of \p Pattern in the table for \p Code.
  void expectRow(const std::string &Code, llvm::StringRef Pattern) const {
    write("a.cu", Code);
    const Outcome Ran = tidy({"--kernels", "a.cu", "--", "-arch=sm_90"});
    EXPECT_TRUE(llvm::Regex(Pattern).match(Ran.Out))
        << Ran << "lacks " << Pattern.str();
  }
};

std::string mirror(const std::string &Between,
                   const std::string &Index = "127 - threadIdx.x") {
  return "__global__ void mirror(int *data, int n) {\n"
         "  __shared__ int stage[128];\n"
         "  stage[threadIdx.x] = data[threadIdx.x];\n" +
         Between + "\n  data[threadIdx.x] = stage[" + Index + "];\n}\n";
}

const std::string Launch =
    "void run(int *data, int n) { mirror<<<1, 128>>>(data, n); }";

TEST_F(Kernels, ARowGivesTheLaunchAndWhatWasProved) {
  expectRow(
      mirror("__syncthreads();") + Launch,
      R"(mirror +1 +128 +12 +512 +16 \(threads\) +2 / 0 / 0 +0 / 0 / 2 +a.cu:7)");
  expectRow(mirror("") + Launch, R"(\) +0 / 2 / 0 )");
  expectRow(mirror("__syncthreads();"), R"(~128 .* none seen)");
}

TEST_F(Kernels, NoFindingIsNotYetAProof) {
  expectRow(mirror("if (n != 12345) __syncthreads();") + Launch,
            "2 shared undecided: another thread is not shown to keep away");
  expectRow(mirror("for (int i = 0; i < n; ++i) __syncthreads();") + Launch,
            "2 shared undecided: another thread");
  expectRow(mirror("__syncthreads();", "data[threadIdx.x]") + Launch,
            "1 shared undecided: the index is loaded from memory");
  expectRow(mirror("__syncthreads();", "n") + Launch,
            "1 shared undecided: the index is not shown to be in bounds");
}

TEST_F(Kernels, ProvesIndicesWithAStrideThatIsNotKnown) {
  auto Row = [&](const std::string &Guard, const std::string &Stride) {
    write("a.cu", "__global__ void fill(float *m, int rows, int columns) {\n"
                  "  const int row = blockIdx.y, column = blockIdx.x * 64 + "
                  "threadIdx.x;\n"
                  "  if (" +
                      Guard + ") m[row * " + Stride +
                      " + column] = row;\n}\n"
                      "void run(int rows, int columns) {\n  float *m;\n"
                      "  cudaMalloc(&m, sizeof(float) * rows * columns);\n"
                      "  fill<<<dim3((columns + 63) / 64, rows), 64>>>(m, "
                      "rows, columns);\n"
                      "  cudaFree(m);\n}\n");
    return tidy({"--kernels", "a.cu"}).Out;
  };
  constexpr llvm::StringLiteral Safe = " 1 / 0 / 0 ";
  EXPECT_NE(Row("column < columns", "columns").find(Safe), std::string::npos);
  EXPECT_EQ(Row("column <= columns", "columns").find(Safe), std::string::npos);
  EXPECT_EQ(Row("column < columns", "rows").find(Safe), std::string::npos);
  EXPECT_EQ(Row("column < columns", "(columns - 1)").find(Safe),
            std::string::npos);
}

TEST_F(Kernels, AnAssumedLaunchIsUsedAndNamed) {
  write("a.cu", mirror("__syncthreads();"));
  expectClean(tidy({"a.cu"}));
  expectClean(tidy({"--assume-block=128", "--assume-grid=1", "a.cu"}));
  const Outcome Ran = tidy({"--assume-block=256", "a.cu"});
  expectErrors(Ran, {"a.cu:3"});
  EXPECT_TRUE(llvm::StringRef(Ran.Out).contains("rests on an assumed launch"))
      << Ran;
  expectErrors(tidy({"--assume-block=128", "--assume-grid=2", "a.cu"}),
               {"a.cu:3"});
}

TEST_F(Kernels, PossibleFindingsNameASizeThatBreaks) {
  write("a.cu", R"(__global__ void clear(float *image, int stride, int width) {
  const int row = blockIdx.y;
  if (threadIdx.x < width) image[row * stride + int(threadIdx.x)] = 0;
}
void run(float *image, int rows, int stride) {
  clear<<<dim3(1, rows), 256>>>(image, stride, 256);
})");
  expectClean(tidy({"a.cu"}));
  const Outcome Ran = tidy({"--possible", "a.cu"});
  EXPECT_EQ(Ran.Status, 0);
  EXPECT_EQ(Ran.places(), (Strings{"a.cu:3", "a.cu:6"})) << Ran;
  for (const char *Text :
       {"overflows 'int'", "'stride' is 65,536", "limit is 65,535"})
    EXPECT_TRUE(llvm::StringRef(Ran.Out).contains(Text))
        << Ran << "lacks " << Text;
}

TEST_F(Kernels, OneOverItsBudgetHoldsUpNoOther) {
  write(
      "a.cu",
      R"(template <int N> __device__ int tree(int x) { return tree<N - 1>(x) + tree<N - 1>(x + N); }
template <> __device__ int tree<0>(int x) { return x; }
__global__ void huge(int *out) { out[threadIdx.x] = tree<40>(threadIdx.x); }
)" + mirror("") +
          Launch);
  const Outcome Ran = tidy({"a.cu"});
  expectErrors(Ran, {"a.cu:8"});
  EXPECT_TRUE(
      Ran.says("2 kernels, 1 with a known block size, 1 not fully analysed"))
      << Ran;
}

TEST_F(Kernels, AFunctorThatOnlyThrustCallsIsChecked) {
  write("a.cu", R"(#include <thrust/device_vector.h>
#include <thrust/for_each.h>
int onHost(int);
template <typename T> struct Bump {
  __device__ void operator()(T &x) const { x = onHost(x); }
};
void run(thrust::device_vector<int> &v) { thrust::for_each(v.begin(), v.end(), Bump<int>()); })");
  expectErrors(tidy({"a.cu", "--", "-std=c++17"}), {"a.cu:5"});
}

} // namespace
} // namespace cudatidy::test
