// A command means what it means to its own compiler.
#include "support/Paths.h"
#include "support/Samples.h"
#include "target/Gpu.h"

namespace cudatidy::test {
namespace {

class Compilers : public CommandTest {
protected:
  Outcome withFlags(const std::string &Source, Strings Flags) const {
    write("a.cu", Source);
    Flags.insert(Flags.begin(), {"a.cu", "--"});
    return tidy(Flags);
  }

  /// Whether \p Condition holds for the preprocessor under \p Flags.
  bool holds(const std::string &Condition, const Strings &Flags) const {
    const Outcome Ran =
        withFlags("#if " + Condition + "\n" + faulty() + "\n#endif\n", Flags);
    EXPECT_NE(Ran.Status, 2) << Ran;
    return Ran.Status == 1;
  }

  /// Checks a project in which \p Command compiles \p File.
  Outcome compiledBy(const std::string &Command,
                     const std::string &File = "a.cpp") const {
    write("z.cu", Correct);
    write("compile_commands.json",
          R"([{"directory": ".", "file": "z.cu", "command": "nvcc -c z.cu"},
              {"directory": ".", "file": ")" +
              File + R"(", "command": ")" + Command + " -c " + File + "\"}]");
    return tidy({});
  }
};

const std::string OptsIn = R"(__global__ void stage() {}
void go() {
  cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, KIB << 10);
  stage<<<1, 64, KIB << 10>>>();
})";

TEST_F(Compilers, WrappersCompileCppAsCuda) {
  write("a.cpp", faulty());
  for (const std::string Command :
       {"/opt/kokkos/bin/nvcc_wrapper", "nvc++ -cuda -gpu=cc80,nordc",
        "mpicxx -cuda", "g++ -DKOKKOS_DEPENDENCE -arch=sm_80"})
    expectErrors(compiledBy(Command), {"a.cpp:1"});
  for (const std::string Command :
       {"nvcc_wrapper --host-only", "nvc++", "nvcc -arch=sm_80", "nvcc -cuda"})
    expectClean(compiledBy(Command));
}

TEST_F(Compilers, AnotherLanguageIsNotCuda) {
  write("a.f90", "program main\nend program\n");
  expectClean(compiledBy("gfortran", "a.f90"));
}

TEST_F(Compilers, NvhpcNeedsNoDeviceSpecifier) {
  write("a.cpp", "#if __CUDA_ARCH__ == 860 && defined(__CUDACC_RDC__)\n"
                 "int one() { return 1; }\nint elsewhere();\n"
                 "__global__ void k(int *p) { *p = one(); }\n"
                 "__global__ void l(int *p) { *p = elsewhere(); }\n#endif\n");
  expectErrors(compiledBy("nvc++ -cuda -gpu=cc86"), {"a.cpp:5"});
}

TEST_F(Compilers, NvccTakesFlagsFromItsEnvironment) {
  write("a.cu", "#if SIZE == 2\n" + faulty() + "\n#endif\n");
  auto Under = [&](const std::string &Setting) {
    return run(
        {"env", Setting, buildPath("bin/cuda-tidy"), "a.cu", "--", "-DSIZE=1"});
  };
  expectErrors(Under("NVCC_APPEND_FLAGS=-lineinfo -DSIZE=2"), {"a.cu:2"});
  expectClean(Under("NVCC_PREPEND_FLAGS=-DSIZE=2"));
  expectErrors(compiledBy("NVCC_PREPEND_FLAGS=-DSIZE=2 nvcc", "a.cu"),
               {"a.cu:2"});
}

TEST_F(Compilers, ACachedResultRestsOnTheEnvironment) {
  write("a.cu", OptsIn);
  auto BuiltFor = [&](const std::string &Gpu) {
    return run({"env", "NVCC_APPEND_FLAGS=-code=" + Gpu,
                buildPath("bin/cuda-tidy"), "--cache-dir=cache", "a.cu", "--",
                "-DKIB=128", "-arch=compute_80"});
  };
  expectClean(BuiltFor("sm_80"));
  EXPECT_EQ(BuiltFor("sm_86").places(), Strings{"a.cu:4"});
}

TEST_F(Compilers, OptionsSetTheirMacros) {
  for (const auto &[Condition, Flags] : std::map<std::string, Strings>{
           {"defined(__CUDACC_DEBUG__)", {"-G"}},
           {"defined(__OPTIMIZE__)", {"-O3", "-D_FORTIFY_SOURCE=2"}},
           {"defined(__CUDACC_RDC__)", {"-dlto"}},
           {"!defined(__cpp_exceptions)", {"-noeh"}},
           {"!defined(__GXX_RTTI)", {"-Xcompiler", "-fPIC,-fno-rtti"}},
           {"WINDOWS == 2", {"-Xcompiler", "/EHsc /DWINDOWS=2"}},
           {"PASSED", {"-Xcompiler", "\"-Wp\\,-DPASSED\""}}}) {
    EXPECT_TRUE(holds(Condition, Flags)) << Condition;
    EXPECT_FALSE(holds(Condition, {})) << Condition;
  }
  EXPECT_FALSE(
      holds("defined(__OPTIMIZE__)", {"-O2", "-O0", "-Xptxas", "-O3"}));
}

TEST_F(Compilers, OptionsForAnotherProcessorAreIgnored) {
  EXPECT_TRUE(
      holds("1", {"-Xcompiler", "-xHost,-march=armv8.2-a,-march=znver99",
                  "-Xcompiler", "-mavx256-split-unaligned-load"}));
#ifdef __x86_64__
  EXPECT_TRUE(holds("__AVX2__", {"-Xcompiler", "-march=haswell"}));
  EXPECT_TRUE(holds("__SSE4_2__", {"-Xcompiler", "-msse4.2"}));
#endif
}

TEST_F(Compilers, PtxHasNoHostView) {
  const std::string Source =
      "#ifndef __CUDA_ARCH__\n#error device only\n#endif\n" + Correct;
  for (const std::string Phase : {"-ptx", "-cubin", "--fatbin"})
    expectClean(withFlags(Source, {Phase}));
  expectRefused(withFlags(Source, {"-c"}), "device only");
}

TEST_F(Compilers, LimitsAreThoseOfTheRealGpu) {
  expectClean(withFlags(OptsIn, {"-DKIB=96", "-gencode",
                                 "arch=compute_75,code=[sm_80,compute_75]"}));
  const Outcome Ran = withFlags(
      OptsIn, {"-DKIB=128", "-gencode=code=\"sm_80,sm_86\",arch=compute_80"});
  ASSERT_EQ(Ran.places(), Strings{"a.cu:4"}) << Ran;
  EXPECT_NE(Ran.Out.find("on sm_86"), std::string::npos) << Ran;
  expectClean(withFlags(OptsIn, {"-DKIB=200", "-arch=native"}));
  EXPECT_EQ(withFlags(OptsIn, {"-DKIB=228", "-arch=native"}).places(),
            Strings{"a.cu:4"});
}

TEST_F(Compilers, SpecificTargetsAllowLargeStaticArrays) {
  const std::string Source = R"(__global__ void stage(char *v) {
  __shared__ char s[KIB << 10];
  v[threadIdx.x] = s[threadIdx.x] = 1;
}
void go(char *v) { stage<<<1, 64>>>(v); })";
  expectClean(withFlags(Source, {"-DKIB=227", "-arch=sm_90a"}));
  expectClean(
      withFlags(Source, {"-DKIB=64", "-arch=compute_90", "-code=sm_90a"}));
  for (const Strings &Flags : {Strings{"-DKIB=228", "-arch=sm_90a"},
                               {"-DKIB=100", "-arch=sm_120a"},
                               {"-DKIB=64", "-arch=sm_100f"},
                               {"-DKIB=64", "-arch=sm_90"}})
    expectErrors(withFlags(Source, Flags), {"a.cu:5"});
}

TEST(Residency, FollowsTheOccupancyCalculator) {
  EXPECT_EQ(residencyOn({101}, 32, 0).Blocks, 24);
  EXPECT_EQ(residencyOn({103}, 32, 0).Blocks, 32);
  // Three such blocks fit in 64 KiB, but not once each is rounded up.
  EXPECT_EQ(residencyOn({75}, 32, 21760).Blocks, 3);
  EXPECT_EQ(residencyOn({75}, 32, 21761).Blocks, 2);
}

} // namespace
} // namespace cudatidy::test
