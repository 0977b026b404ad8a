// Code that nvcc accepts and Clang, left to itself, rejects or reads otherwise.
#include "support/Samples.h"

#include "llvm/TargetParser/Host.h"

namespace cudatidy::test {
namespace {

/// A file that is correct when `LENGTH` is 64. When it is 32, the line that is
/// marked `// !` overruns `tile`, which only the right reading shows.
struct Form {
  const char *Name;
  const char *Code;
};

std::ostream &operator<<(std::ostream &Stream, const Form &F) {
  return Stream << F.Name;
}

constexpr auto Forms = std::to_array<Form>({
    {"MacroThatIsAPragma", R"(#define UNROLL #pragma unroll
#define TWICE UNROLL 2
__global__ void k() {
  __shared__ int tile[LENGTH];
  UNROLL
  for (int i = 0; i < 2; ++i)
    TWICE
    for (int j = 0; j < 32; ++j) tile[32 * i + j] = 0; // !
}
void run() { k<<<1, 1>>>(); })"},
    {"PragmasAnywhere", R"(#define CALL(...) [&] { __VA_ARGS__ }()
__global__ void k() {
  __shared__ int tile[LENGTH];
  _Pragma("unroll") int last = 0;
  CALL(
#pragma unroll
    for (int i = 0; i < 63; ++i) ++last;
  );
#pragma nounroll
  tile[last] = 0; // !
}
void run() { k<<<1, 1>>>(); })"},
    {"BracedLaunch", R"(__global__ void k() {
  __shared__ int tile[LENGTH];
  tile[8 * threadIdx.y + threadIdx.x] = 0; // !
}
template <int A, int B> constexpr int Product = A * B;
template <int Y> void launch(int n) {
  k<<<{n, 1}, {8, 4}, {}, {}>>>();
  k<<<Product<2, 2>, {8, Y}>>>();
}
void run() { launch<8>(2); })"},
    {"BlockSizeAttribute", R"(template <int Y>
__block_size__((8, Y, 1), (2, 1, 1)) __global__ void k() {
  __shared__ int tile[LENGTH];
  tile[32 * blockIdx.x + 8 * threadIdx.y + threadIdx.x] = 0; // !
}
void run() { k<4><<<1, 1>>>(); })"},
    {"NoTemplateKeyword", R"(template <class T> struct Inner {
  template <int I, int J> __device__ int sum(int n) { return I + J + n; }
};
template <class T> struct Outer {
  template <int I> struct Box { using Type = Inner<T>; };
  template <int I> static __device__ int get(int n) {
    typename Outer<T *>::Box<1>::Type inner;
    return 1 + inner.sum<I, 0>(n);
  }
};
#define GET(T, n) Outer<T>::get<60>(n)
template <class T> __global__ void k() {
  __shared__ int tile[LENGTH];
  tile[GET(T, 2) + (int)Outer<T>::get<-1>(0)] = 0; // !
}
void run() { k<int><<<1, 1>>>(); })"},
    {"NoTypename", R"(template <class T> struct Index {
  using Type = T;
  static __device__ int same(int n) { return n; }
};
template <class T> __global__ void k() {
  __shared__ int tile[LENGTH];
  const int last = Index<T>::Type(256 + 63);
  tile[Index<T>::template same(last)] = 0; // !
}
void run() { k<unsigned char><<<1, 1>>>(); })"},
    {"MemberOfADependentBase", R"(template <class T> struct Base {
  __device__ int last(T) { return 63; }
};
template <class T> struct Derived : Base<T> {
  __device__ int get(T value) { return last(value); }
};
__global__ void k() {
  __shared__ int tile[LENGTH];
  tile[Derived<int>().get(0)] = 0; // !
}
void run() { k<<<1, 1>>>(); })"},
    {"AssignedBraces", R"(#include <cuda_bf16.h>
#include <cuda_fp16.h>
template <class T> __global__ void k() {
  __shared__ T tile[LENGTH];
  T sum = {};
  sum = {1.0f, 2.0f};
  half2 pair({1.0f, 2.0f});
  tile[threadIdx.x] = {}; // !
}
void run() { k<half2><<<1, 64>>>(); }
template __global__ void k<__nv_bfloat162>();)"},
    {"DeclaredOperatorOverBuiltIn", R"(struct Divisor {
  int value;
  __device__ operator int() const { return 1; }
  __device__ int operator+(int n) const { return value + n; }
};
__device__ int operator%(int n, const Divisor &by) { return n % by.value; }
struct Row {
  __device__ operator int *() { return nullptr; }
  __device__ int operator[](int i) { return i; }
};
__global__ void k(long n, Divisor by) {
  __shared__ int tile[LENGTH];
  tile[Row()[long(by + n) % by + 0L]] = 0; // !
}
void run() { k<<<1, 1>>>(63, Divisor{64}); })"},
    {"OperatorDeclaredLater", R"(namespace lib { struct Count { int n; }; }
template <class T> __device__ int twice(T count) { return count + count; }
__device__ int operator+(lib::Count a, lib::Count b) { return a.n + b.n; }
__global__ void k() {
  __shared__ int tile[LENGTH];
  tile[twice(lib::Count{31})] = 0; // !
}
void run() { k<<<1, 1>>>(); })"},
    {"AsmOperands", R"(__global__ void k(int a, const int b) {
  __shared__ int tile[LENGTH];
  int x, y;
  asm volatile volatile("add.s32 %0, %2, %3; mov.b32 %1, 0;"
                        : "=r"(x) "=r"(y) : "r"(a) [b] "r"(b));
  asm("mov.b32 %0, 0;" : "=r"(b));
  tile[a] = x + y; // !
}
void run() { k<<<1, 1>>>(63, 0); })"},
    {"InitialisedHostArray", R"(__global__ void k() {
  __shared__ int tile[LENGTH];
  tile[threadIdx.x] = 0; // !
}
void launch(int n) {
  int counts[n] = {0}, grid[(n)][n] = {{1}, {2}}, threads = 2 * n;
  float sums[n]{};
  char name[n] = "";
  k<<<1, threads>>>();
}
void run() { launch(32); })"},
    {"ArithmeticOnVoid", R"(template <class T> __device__ T *skip(T *p) {
  p += 4;
  return p;
}
__global__ void k() {
  __shared__ int tile[LENGTH];
  void *bytes = skip<void>(skip(tile));
  *static_cast<int *>(bytes + 240 - 8) = 0; // !
}
void run() { k<<<1, 1>>>(); })"},
    {"PointersAsIntegers", R"(__global__ void k(int *p) {
  __shared__ int tile[LENGTH];
  *p = (unsigned)p & 15;
  if (p > 0) tile[63] = 0; // !
}
void run(int *p) { cudaMalloc(&p, 4); k<<<1, 1>>>(p); cudaFree(p); })"},
    {"LooseConstants", R"(struct Shape { static constexpr int Size = LENGTH; };
template <int I> __device__ int number() { return I; }
__device__ int last(const Shape &shape) {
  static_assert(shape.Size == LENGTH);
  return number<63 + 0 * shape.Size>();
}
__global__ void k(Shape *shape) {
  const float half = 0.5f;
  constexpr float quarter = half * half;
  __shared__ int tile[(int)(2 * shape->Size * half)];
  int local[(int)(4 * half)];
  tile[last(*shape)] = 0; // !
}
void run(Shape *shape) { k<<<1, 1>>>(shape); })"},
    {"LooseDeclarations", R"(template <class T> __device__ int add(T, int);
template <class T> __device__ int add(T a, int b = 1) { return a + b; }
__device__ int same(auto value) { return value; }
template <int I> __global__ void k(int mode) {
  __shared__ int alignas(16) tile[LENGTH];
  const auto next = [&](int i) { return add(i); };
  switch (mode) {
  case 0:
    int unused = 1;
  case 1:
    typeof(mode) I = same(next(62));
    *(int4 *)&tile[I - 3] = {}; // !
  }
}
main() { k<0><<<1, 1>>>(1); })"},
    {"RestrictOnNoPointer", R"(typedef int Int;
template <class T> __device__ T next(T __restrict__ from) { return from + 1; }
__global__ void k(const __restrict__ Int *in) {
  __shared__ int tile[LENGTH];
  tile[next(62)] = *in; // !
}
void run(int *in) { k<<<1, 1>>>(in); })"},
    {"EnumeratorOutOfRange", R"(enum Kind { Rows, Columns };
template <Kind K> struct Constant { static constexpr int Value = K; };
__global__ void k() {
  __shared__ int tile[LENGTH];
  tile[Constant<static_cast<Kind>(63)>::Value] = 0; // !
}
void run() { k<<<1, 1>>>(); })"},
    {"DynamicSharedUnderTwoLinkages", R"(__global__ void other() {
  extern __shared__ int tile[];
}
struct Index { int tile; };
extern "C" __global__ void k(Index last) {
  extern __shared__ int tile[];
  tile[last.tile] = 0; // !
}
void run() { k<<<1, 1, LENGTH * sizeof(int)>>>({63}); })"},
    {"UnusedTemplate", R"(template <int> __device__ float2 twice(float2 v) {
#ifdef __CUDA_ARCH__
  return __newer_intrinsic(v, v);
#endif
}
__global__ void k() {
  __shared__ int tile[LENGTH];
  tile[threadIdx.x] = 0; // !
}
void run() { k<<<1, 64>>>(); })"},
    {"MacrosOfGcc", R"(#include <omp.h>
#include <vector>
#if defined(__clang__) || __GNUC__ != _GLIBCXX_RELEASE
#error "not the host compiler's macros"
#endif
#include <string>
__global__ void k() {
  __shared__ int tile[LENGTH];
#ifndef __llvm__
  tile[threadIdx.x] = 0; // !
#endif
}
void run(omp_nest_lock_t) { k<<<1, 64>>>(); })"},
    {"TextureReference", R"(#include <texture_fetch_functions.h>
texture<uchar4, 2, cudaReadModeNormalizedFloat> image;
texture<float> table;
surface<void, cudaSurfaceType2D> canvas;
__global__ void k() {
  __shared__ float tile[LENGTH];
  tile[threadIdx.x] = tex2D(image, 0, 0).x + tex1Dfetch(table, 0); // !
  surf2Dwrite(tile[threadIdx.x], canvas, 0, 0);
}
void run(cudaArray *pixels, float *values) {
  image.filterMode = cudaFilterModeLinear;
  cudaBindTextureToArray(image, pixels);
  cudaBindTexture(0, table, values, 4);
  cudaBindSurfaceToArray(canvas, pixels);
  k<<<1, 64>>>();
  cudaUnbindTexture(&table);
})"},
    {"RemovedFunctionsAndMembers", R"(#include <cuda.h>
struct texture {} surface;
__global__ void k() {
  __shared__ int tile[LENGTH];
  tile[threadIdx.x] = 0; // !
}
#define CHECK(call) if (call) return
void run(float *managed, CUcontext *context, cudaGraphNode_t *nodes) {
  CHECK(cuCtxCreate(context, 0, 0));
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  CHECK(gpu.clockRate < 1000 || !(&gpu)->deviceOverlap);
  CHECK(cudaMemPrefetchAsync(managed, 4, cudaCpuDeviceId));
  cudaMemAdvise(managed, 4, cudaMemAdviseSetReadMostly, 0);
  cudaGraphAddDependencies(nullptr, nodes, nodes + 1, 1);
  cudaThreadSetLimit(cudaLimitStackSize, 1024);
  k<<<1, 64>>>();
  cudaThreadExit();
})"},
    {"RemovedErrorCodes", R"(#if __has_include(<cufft.h>)
#include <cufft.h>
static_assert(CUFFT_PARSE_ERROR == 12 && CUFFT_LICENSE_ERROR == 15);
#endif
__global__ void k() {
  __shared__ int tile[LENGTH];
  tile[63] = 0; // !
}
void run() { k<<<1, 1>>>(); })"},
    {"RemovedFunctors", R"(#include <thrust/functional.h>
struct Next : thrust::unary_function<int, int> {
  __device__ result_type operator()(int i) { return i + 1; }
};
__global__ void k() {
  __shared__ int tile[LENGTH];
  tile[Next()(62)] = thrust::identity<int>()(0); // !
}
void run() { k<<<1, 1>>>(); })"},
});

class NvccForm : public CommandTest,
                 public testing::WithParamInterface<Form> {};

TEST_P(NvccForm, KeepsItsMeaning) {
  const llvm::StringRef Code = GetParam().Code;
  write("a.cu", Code);
  expectClean(tidy({"a.cu", "--", "-std=c++17", "-arch=sm_90", "-DLENGTH=64"}));

  const Outcome Ran =
      tidy({"a.cu", "--", "-std=c++17", "-arch=sm_90", "-DLENGTH=32"});
  const size_t Line = Code.split("// !").first.count('\n') + 1;
  EXPECT_NE(Ran.Status, 2) << Ran;
  EXPECT_EQ(Ran.places(), Strings{"a.cu:" + std::to_string(Line)}) << Ran;
}

INSTANTIATE_TEST_SUITE_P(Dialect, NvccForm, testing::ValuesIn(Forms),
                         testing::PrintToStringParamName());

using Dialect = CommandTest;

TEST_F(Dialect, ThreadSynchronizeWaits) {
  write("a.cu", R"(__global__ void set(int *value) { *value = 1; }
int main() {
  int *value;
  cudaMallocManaged(&value, sizeof(int));
  set<<<1, 1>>>(value);
  WAIT;
  const int result = *value;
  cudaFree(value);
  return result;
})");
  expectClean(tidy({"a.cu", "--", "-DWAIT=cudaThreadSynchronize()"}));
  EXPECT_EQ(tidy({"a.cu", "--", "-DWAIT="}).places(), Strings{"a.cu:7"});
}

TEST_F(Dialect, AProjectsOwnNamesAreLeftAlone) {
  write("a.cu", R"(static int cudaThreadSynchronize() { return 0; }
struct Chip { int major; };
int rate(Chip chip) { return chip.clockRate + texture + surface; })");
  const Outcome Ran = tidy({"a.cu"});
  expectRefused(Ran, "no member named 'clockRate' in 'Chip'");
  expectRefused(Ran, "undeclared identifier 'texture'");
  expectRefused(Ran, "3 parse errors");
}

TEST_F(Dialect, AnErrorInATemplateCountsOnceItIsUsed) {
  const std::string Template =
      "template <int> __device__ int get() { return missing(); }\n";
  write("used.cu", Template + "__global__ void k() { get<1>(); }\n");
  expectRefused(tidy({"used.cu"}), "'missing'");
  write("stop.cu", "template <int> void f() {\n#error stop\n}\n");
  expectRefused(tidy({"stop.cu"}), "stop");
  write("brace.cu", "template <int> void f() { {\n}\n" + Correct);
  expectRefused(tidy({"brace.cu"}), "expected '}'");
}

TEST_F(Dialect, ClangAsHostCompilerKeepsItsMacros) {
  write("a.cu", "#ifndef __clang__\n#error GCC\n#endif\n" + Correct);
  expectClean(tidy({"a.cu", "--", "-ccbin=clang++"}));
  expectRefused(tidy({"a.cu"}), "GCC");
}

TEST_F(Dialect, TheVersionOfGccIsThatOfTheCommand) {
  write("gcc/bin/g++", "");
  write("gcc/include/c++/9/vector", "");
  write("gcc/lib/gcc/" + llvm::sys::getProcessTriple() + "/9/crtbegin.o",
        "GCC: (Ubuntu 9.4.0-1ubuntu1~20.04.2) 9.5.1");
  write("a.cpp", "static_assert(__GNUC__ == 9 && __GNUC_MINOR__ == 5 &&\n"
                 "              __GNUC_PATCHLEVEL__ == 1);\n");
  expectClean(tidy({"a.cpp", "--", "-xc++", "-ccbin", path("gcc/bin/g++")}));
}

TEST_F(Dialect, SystemHeadersKeepClangsMacros) {
  write("lib/lib.h", "#ifndef __clang__\n#error GCC\n#endif\n");
  write("a.cu", "#include <lib.h>\n#ifdef __clang__\n#error Clang\n#endif\n");
  expectClean(tidy({"a.cu", "--", "-isystem", "lib"}));
  expectClean(tidy({"--no-cache", "a.cu", "--", "-isystem", "lib"}));
}

TEST_F(Dialect, RepairsReachIntoPrecompiledHeaders) {
  write("lib/lib.h", R"(template <class T> __device__ int get(T from) {
  return from.at<1>(2);
})");
  write("a.cu", R"(#include <lib.h>
struct Table { template <int I> __device__ int at(int n) { return I + n; } };
__global__ void k(int *out) { *out = get(Table()); })");
  expectClean(tidy({"a.cu", "--", "-isystem", "lib"}));
}

} // namespace
} // namespace cudatidy::test
