// Compile commands, nvcc's dialect and the toolkit.
#include "frontend/command/CommandLine.h"
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

using FrontEnd = CommandTest;

CommandLine readWords(const std::string &Folder, const Strings &Words) {
  llvm::Expected<CommandLine> Line =
      readCommandLine({Folder, "a.cu", Words, ""});
  if (Line)
    return *Line;
  ADD_FAILURE() << toString(Line.takeError());
  return {};
}

TEST_F(FrontEnd, ReadsWhatCMakeWritesForNvcc) {
  write("includes.rsp", "-I\"with space\" -isystem sys\n");
  const CommandLine Line = readWords(
      path("."), {"ccache",
                  "/opt/cuda/bin/nvcc",
                  "-forward-unknown-to-host-compiler",
                  "--options-file",
                  "includes.rsp",
                  "-ccbin=g++-12",
                  "-DA=1,B",
                  "--generate-code=arch=compute_75,code=[compute_75,sm_75]",
                  "-gencode",
                  "arch=compute_90a,code=sm_90a",
                  "-Xcompiler=-fPIC,-DHOST",
                  "-rdc=true",
                  "--expt-relaxed-constexpr",
                  "-std=c++20",
                  "-x",
                  "cu",
                  "-c",
                  "a.cu",
                  "-o",
                  "-DNOT.o"});
  EXPECT_TRUE(Line.IsCuda && Line.Relocatable && Line.RelaxedConstexpr);
  EXPECT_EQ(Line.Compiler, "/opt/cuda/bin/nvcc");
  EXPECT_EQ(Line.HostCompiler, "g++-12");
  EXPECT_EQ(Line.Standard, "c++20");
  EXPECT_TRUE(llvm::any_of(Line.IncludeDirs, [](llvm::StringRef Folder) {
    return Folder.ends_with("/with space");
  }));
  for (const char *Flag : {"-DA=1", "-DB", "-DHOST"})
    EXPECT_TRUE(llvm::is_contained(Line.Flags, Flag)) << Flag;
  EXPECT_FALSE(llvm::is_contained(Line.Flags, "-DNOT.o"));

  const std::vector<DeviceTarget> Targets =
      llvm::cantFail(targetsOf(Line.Archs, {13, 0}));
  ASSERT_EQ(Targets.size(), 2U);
  EXPECT_EQ(Targets[0].Gpu.Number, 75U);
  EXPECT_EQ(Targets[1].Suffix, 'a');
}

TEST_F(FrontEnd, NamesWhatItCannotRead) {
  write("a.cu", Correct);
  write("loop.rsp", "--options-file loop.rsp");
  expectRefused(tidy({"a.cu", "--", "--options-file", "loop.rsp"}), "loop.rsp");
  expectRefused(tidy({"a.cu", "--", "--options-file", "gone.rsp"}), "gone.rsp");
  expectRefused(tidy({"a.cu", "--", "-arch=volta"}), "volta");
  expectRefused(tidy({"--cuda-path=.", "a.cu"}), "no CUDA headers");
  write("wide.cu", llvm::StringRef("\xFF\xFEi\0n\0t\0", 8));
  expectRefused(tidy({"wide.cu"}), "UTF-16");
}

TEST_F(FrontEnd, AcceptsNvccsDialect) {
  write("a.cu", R"(#include <cuda/barrier>
#include <omp.h>
struct Sum { float Value; __device__ Sum() {} };
int onHost() { return min(1, 2) + isfinite(1.0f); }
__host__ __device__ int either() { return onHost(); }
struct Outline { __device__ int get(); };
int Outline::get() { return 1; }
__managed__ int counter;
template <typename T> __global__ void kernel(T *out) {
  __shared__ Sum total;
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  auto position = threadIdx;
  unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
#pragma unroll
  __stcs(out + position.x, T(lane));
}
void run(float *out, int n) {
  dim3 grid{1, n / n};
  kernel<< <grid, 32>> >(out);
})");
  const Outcome Ran = tidy({"a.cu", "--", "-std=c++17", "-arch=sm_80"});
  expectClean(Ran);
  EXPECT_TRUE(Ran.says("1 kernel, 1 with a known block size, 0 not")) << Ran;
}

TEST_F(FrontEnd, NoInlineIsASpecifierAndAnAttribute) {
  write("a.cu", "__device__ __noinline__ void f() {}\n"
                "__attribute__((__noinline__)) void g() {}\n");
  // As CUDA 12's headers define it.
  expectClean(tidy({"a.cu", "--", "-D__noinline__=__attribute__((noinline))"}));
}

TEST_F(FrontEnd, TakesASpecifierThatTouchesTheLinkage) {
  write("a.cu", "extern \"C\"__global__ void empty() {}\n");
  const Outcome Ran = tidy({"a.cu"});
  expectClean(Ran);
  EXPECT_TRUE(Ran.says("1 kernel")) << Ran;
}

TEST_F(FrontEnd, CodeThatDidNotParseDrawsNoFinding) {
  write("a.cu", R"(__global__ void sum() {
  const int threads = BLOCK, twice = 2 * threads;
  __shared__ float some[threads], more[twice];
}
struct Image { Image(int, int); };
void load() {
  cudaDeviceSynchronize();
  Image picture(missing::rows(), 2);
  auto other(missing::make(), 2);
}
typedef missing::pair Pair;
using Result = Pair;
void fetch(const double *device) {
  Result *host = new Result[8];
  cudaMemcpy(host, device, 8 * sizeof(double), cudaMemcpyDeviceToHost);
})");
  const Outcome Ran = tidy({"a.cu"});
  expectRefused(Ran, "'sum' was not checked");
  EXPECT_TRUE(Ran.says("'load' was not checked")) << Ran;
  EXPECT_TRUE(Ran.says("'fetch' was not checked")) << Ran;
  EXPECT_EQ(Ran.Out, "");
}

TEST_F(FrontEnd, AFunctionThatDidNotParseMayOptIn) {
  write("a.cu", R"(__global__ void k() {}
void launch() { k<<<1, 1, 100000>>>(); }
void start() { cudaFuncSetAttribute(k, MISSING, 100000); })");
  const Outcome Result = tidy({"a.cu", "--", "-arch=sm_90"});
  EXPECT_TRUE(Result.says("0 errors, 0 warnings")) << Result;
}

TEST_F(FrontEnd, AFunctionThatDidNotParseChoosesNoBranch) {
  write("a.cu", R"(int count(int mode) { return mode == MISSING ? 1 : 2; }
void upload(const float *from) {
  const int first = count(0), second = count(1);
  float *to;
  cudaMalloc(&to, (first == 0 ? 1 : second) * sizeof(float));
  cudaMemcpy(to, from, second * sizeof(float), cudaMemcpyHostToDevice);
  cudaFree(to);
})");
  const Outcome Result = tidy({"a.cu", "--"});
  EXPECT_TRUE(Result.says("'count' was not checked")) << Result;
  EXPECT_TRUE(Result.says("0 errors, 0 warnings")) << Result;
}

TEST_F(FrontEnd, AConstantThatDidNotParseIsNotTakenForZero) {
  write("a.cu", faulty() + R"(
template <class T, int N> __global__ void sized() {
  __shared__ T tile[N + 1];
  tile[threadIdx.x] = 1;
}
template <class T> void inTemplate(T) {
  constexpr int threads = MISSING;
  sized<T, threads><<<1, dim3(threads, 4)>>>();
}
void instantiates() { inTemplate(1); }
enum { First = MISSING, Second };
struct Shape {
  static constexpr int Threads = MISSING;
  constexpr int threads() const { return Threads; }
  constexpr int twice() const { return 2 * threads(); }
};
constexpr int Length = MISSING;
struct Line { constexpr int length() const { return Length; } };
constexpr int twice() { return 2 * Shape::Threads; }
constexpr int Derived = twice();
struct Tile { float cells[Second]; };
using Row = float[Second];
__global__ void plain() {}
void byEnumerator() { plain<<<1, First>>>(); }
void byMember(Shape shape) { plain<<<1, shape.Threads>>>(); }
void byChain() { plain<<<1, Derived>>>(); }
__global__ void byField() { __shared__ Tile t; t.cells[threadIdx.x] = 1; }
__global__ void byAlias() { __shared__ Row r; r[threadIdx.x] = 1; }
void byMethod() { constexpr int n = Shape().twice(); plain<<<1, n>>>(); }
__global__ void byBound() {
  __shared__ float s[Shape().threads() + 1];
  s[threadIdx.x] = 1;
}
__global__ void byGlobal() { __shared__ float s[Length], t[Line().length()]; }
int count = MISSING;
void byVariable() { plain<<<1, count>>>(); }
void launches() {
  byField<<<1, 32>>>(); byAlias<<<1, 32>>>();
  byBound<<<1, 32>>>(); byGlobal<<<1, 32>>>();
})");
  const Outcome Ran = tidy({"a.cu"});
  for (const std::string Name :
       {"inTemplate", "sized", "byEnumerator", "byMember", "byChain", "byField",
        "byAlias", "byMethod", "byBound", "byGlobal", "byVariable"})
    expectRefused(Ran, "'" + Name + "' was not checked");
  EXPECT_EQ(Ran.places(), Strings{"a.cu:1"}) << Ran;
}

TEST_F(FrontEnd, ChecksEveryTargetThatSeesOtherCode) {
  write("a.cu", R"(__global__ void fill(int *out) {
#if __CUDA_ARCH__ < 800
  __shared__ int stage[64];
#else
  __shared__ int stage[128];
#endif
  stage[threadIdx.x] = 1;
  out[threadIdx.x] = stage[threadIdx.x];
}
void run(int *out) { fill<<<1, 128>>>(out); })");
  const std::string New = "-gencode=arch=compute_90,code=sm_90";
  expectClean(tidy({"a.cu", "--", New}));
  expectErrors(tidy({"a.cu", "--", New, "-gencode=arch=compute_75,code=sm_75"}),
               {"a.cu:7"});
}

} // namespace
} // namespace cudatidy::test
