// Projects without a compile database, and what else `.cuda-tidy` can declare.
#include "support/Paths.h"
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

class NoDatabase : public CommandTest {
protected:
  /// `lib/a b.cu` is faulty on line 3, under `-DON` and with `inc` included.
  void writeSources() const {
    write("inc/size.h", "");
    write("lib/a b.cu",
          "#include <size.h>\n#if ON\n" + faulty() + "\n#endif\n");
  }
};

TEST_F(NoDatabase, ReadsWhatMakeWouldRun) {
  writeSources();
  write("Makefile", "all:\n\t$(MAKE) -C lib\n");
  write("lib/Makefile",
        "all:\n\tmkdir -p o; cd o && CC=x ccache /opt/nvcc \\\n"
        "\t  -DON -I../../inc -c '../a b.cu' -o a.o\n\ttouch built\n");
  write("lib/o/keep", "");
  write("make.log", run({"make", "-n"}).Out);
  expectErrors(tidy({"-p", "make.log"}), {"lib/a b.cu:3"});
  write("make.log", "make: Nothing to be done for 'all'.\n");
  expectRefused(tidy({"-p", "make.log"}), "make -n -B");
}

TEST_F(NoDatabase, InfersWhatSwitchesCudaOn) {
  write("gpu.h",
        "#ifndef GUARD\n#if defined(WITH_GPU)\n#include <cuda_runtime.h>\n"
        "struct Big { char b[40000]; };\n#endif\n#ifdef OTHER\n#error\n"
        "#else\n#include <cuda.h>\n#endif\n#endif\n");
  write("a.cu", "#include \"gpu.h\"\n__global__ void k(Big) {}\n");
  const Outcome Ran = tidy({});
  expectErrors(Ran, {"a.cu:2"});
  EXPECT_TRUE(Ran.says("defined WITH_GPU, without")) << Ran;
}

TEST_F(NoDatabase, ReadsKernelsInACppFileForARecentTarget) {
  write("a.cpp",
        "#if __CUDA_ARCH__ == 900\n" + faulty() + "\n#endif\n" + Unchecked);
  expectErrors(tidy({}), {"a.cpp:2"});
  expectClean(tidy({"--extra-arg=-gencode=arch=compute_80,code=sm_80"}));
}

TEST_F(NoDatabase, TakesACppFileThatLaunchesForCuda) {
  write("k.h", "__global__ void k() {}\n");
  write("a.cpp", "#include \"k.h\"\nint main() { k<<<1, 2048>>>(); }\n");
  write("b.cpp",
        "#include <cuda_runtime.h>\n#ifdef __CUDACC__\n#error\n#endif\n"
        "template <class T> int operator<<(T t, int) { return 0; }\n"
        "struct S {};\n"
        "int f() { return operator<<<S>(S(), cudaFree(0)); }\n");
  expectErrors(tidy({}), {"a.cpp:2"});
}

TEST_F(NoDatabase, ReadsANinjaFile) {
  writeSources();
  write("out/rules.ninja", "rule cuda\n  command = $nvcc $flags $\n"
                           "    -c $in -o $out\n");
  write("out/build.ninja",
        "# generated\nnvcc = nvcc\nflags = -I../inc\ninclude rules.ninja\n"
        "build a.o: cuda ../lib/a$ b.cu | other.cu || first\n"
        "  flags = ${flags} -DON\n");
  expectErrors(tidy({"-p", "out/build.ninja"}), {"lib/a b.cu:3"});
  write("out/rules.ninja", "include rules.ninja\n");
  expectRefused(tidy({"-p", "out/build.ninja"}), "by itself");
}

TEST_F(NoDatabase, NinjasScopesAndResponseFilesAreFollowed) {
  writeSources();
  write("rules.ninja",
        "rule cu\n  command = nvcc --options-file $out.rsp -c $in\n"
        "  rspfile = $out.rsp\n  rspfile_content = $flags \"-DTEXT=a;b\"\n");
  write("x.ninja", "include rules.ninja\nbuild x.o: cu lib/a$ b.cu\n");
  write("y.ninja", "include rules.ninja\nflags = -DOFF\n");
  write("build.ninja", "flags = -DOFF\nsubninja x.ninja\nflags = -DON -Iinc\n"
                       "subninja y.ninja\n");
  expectErrors(tidy({"-p", "build.ninja"}), {"lib/a b.cu:3"});
}

TEST_F(NoDatabase, ReadsCommandsAfterWhatBuildToolsPutBeforeThem) {
  writeSources();
  for (const std::string Preface :
       {"libtool: compile:  nvcc", "[ 50%] nvcc_wrapper",
        "2025-01-01T10:00:00Z nvcc",
        "/bin/sh ../libtool --mode=compile --tag=CXX nvcc"}) {
    write("make.log",
          "echo nvcc -c gone.cu\n" + Preface + " -DON -Iinc -c 'lib/a b.cu'\n");
    expectErrors(tidy({"-p", "make.log"}), {"lib/a b.cu:3"});
  }
  write("make.log", "NVCC_APPEND_FLAGS=-DON nvcc -Iinc -c 'lib/a b.cu'\n");
  expectErrors(tidy({"-p", "make.log"}), {"lib/a b.cu:3"});
}

TEST_F(NoDatabase, ReadsCompileFlagsTxt) {
  writeSources();
  write("other/size.h", "#error not this one\n");
  write("lib/compile_flags.txt",
        "\xEF\xBB\xBF-xc++\r\n-DON\r\n-I\r\n../inc\r\n");
  const Outcome Ran = tidy({});
  expectErrors(Ran, {"lib/a b.cu:3"});
  EXPECT_TRUE(Ran.says("using lib/compile_flags.txt")) << Ran;
  write("flags/compile_flags.txt", "-I../inc\n");
  expectClean(tidy({"-p", "flags"}));
}

TEST_F(NoDatabase, InfersTheOptionsThatCodeCannotDoWithout) {
  write("table.cu", "extern __constant__ float table[4];\n"
                    "__global__ void k(float *v) { *v = table[1]; }\n");
  write("new.cu", "template <class T> concept Small = sizeof(T) < 8;\n"
                  "constexpr int id(int n) { return n; }\n"
                  "__global__ void k(int *v) { *v = id(*v); }\n");
  write("hopper.cu", "#ifndef __CUDA_ARCH_FEAT_SM90_ALL\n" + faulty() +
                         "\n#endif\n__global__ void k() { "
                         "asm(\"wgmma.fence.sync.aligned;\"); }\n");
  expectClean(tidy({"table.cu", "new.cu"}));
  EXPECT_FALSE(llvm::StringRef(tidy({"hopper.cu"}).Out).contains("param-size"));
  EXPECT_EQ(tidy({"table.cu", "--"}).places(), Strings{"table.cu:1"});
}

TEST_F(NoDatabase, TakesHintsFromBuildFiles) {
  write(".venv/include/ATen/ATen.h", "");
  write("csrc/a.cu", "#include <ATen/ATen.h>\n#if __cplusplus > 201703\n" +
                         faulty("recent") +
                         "\n#endif\n#ifndef __CUDA_NO_HALF_OPERATORS__\n" +
                         faulty("operators") + "\n#endif\n");
  auto Places = [&] {
    return run({"env", "LIBTORCH=" + path(".venv"), buildPath("bin/cuda-tidy")})
        .places();
  };
  EXPECT_EQ(Places(), Strings{});
  write("CMakeLists.txt", "set(CMAKE_CUDA_STANDARD 20)\n");
  write("cmake/flags.cmake",
        "list(REMOVE_ITEM FLAGS\n  \"-D__CUDA_NO_HALF_OPERATORS__\")\n");
  EXPECT_EQ(Places(), (Strings{"csrc/a.cu:3", "csrc/a.cu:6"}));
}

TEST_F(NoDatabase, ALinksNameSaysItsLanguage) {
  write("entry.cpp", "#ifdef __CUDACC__\n#include \"body.inc\"\n#endif\n");
  write("body.inc", faulty());
  ASSERT_EQ(run({"ln", "-s", "entry.cpp", "entry.cu"}).Status, 0);
  expectErrors(tidy({"entry.cu"}), {"body.inc:1"});
  expectErrors(tidy({"entry.cu", "--"}), {"body.inc:1"});
  expectErrors(tidy({}), {"body.inc:1"});
}

TEST_F(NoDatabase, WritesWhatItInferredAndKeepsTheRest) {
  writeSources();
  write(".cuda-tidy", "# ours\nExtraArgs: [-DON]");
  EXPECT_EQ(tidy({"--write-config"}).Status, 0);
  const std::string Written =
      "# ours\nExtraArgs: [-DON]\nIncludeFolders:\n  - inc\n";
  EXPECT_EQ(read(".cuda-tidy"), Written);
  EXPECT_EQ(tidy({"--write-config"}).Status, 0);
  EXPECT_EQ(read(".cuda-tidy"), Written);
  expectErrors(tidy({"a b.cu", "--"}, "lib"), {"a b.cu:3"});
}

TEST_F(NoDatabase, TakesTheClosestOfTwoHeadersAndHidesNoSystemOne) {
  write("one/include/size.h", "#define SIZE 4\n");
  write("two/include/size.h", "#define SIZE 40000\n");
  write("two/include/stdint.h", "#error for another system\n");
  for (const std::string Folder : {"one", "two"})
    write(Folder + "/src/a.cu",
          "#include \"size.h\"\n#include <stdint.h>\n"
          "struct S { char b[SIZE]; };\n__global__ void k(S) {}\n");
  expectErrors(tidy({}), {"two/src/a.cu:4"});
}

TEST_F(NoDatabase, NamesAMissingHeaderOnce) {
  for (const std::string Name : {"a.cu", "b.cu"})
    write(Name, "#include <cutlass/absent.h>\ncutlass::Thing thing;\n");
  const Outcome Ran = tidy({});
  expectRefused(Ran, "it comes with CUTLASS (conda-forge's cutlass)");
  EXPECT_EQ(llvm::StringRef(Ran.Err).count("cutlass/absent.h"), 1U) << Ran;
  EXPECT_TRUE(Ran.says("2 not fully checked")) << Ran;
}

TEST_F(NoDatabase, AHeaderIsCheckedInTheHostFileThatIncludesIt) {
  write("api.cuh", "void start(Handle handle);\n");
  write("use.cpp", "using Handle = int;\n#include \"api.cuh\"\n");
  expectClean(tidy({}));
}

TEST_F(NoDatabase, ALibrarysNamesakeIsNoCallee) {
  write("k.cu", "__global__ void k() {}\n"
                "void launder(int n) { k<<<1, n>>>(); }\n");
  write("use.cpp", "#include <new>\n"
                   "int use(int *p) { return *std::launder(p); }\n");
  const Outcome Ran = tidy({"--changed", "use.cpp"});
  EXPECT_TRUE(Ran.Status == 0 && !Ran.says("1 kernel")) << Ran;
}

TEST_F(NoDatabase, OnlyACallMakesACaller) {
  write("k.cu", "struct alignas(16) Pack { int n; };\n"
                "template <int N> struct alignas(N) Wide { int n; };\n"
                "__global__ void k(int) {}\n"
                "void launch(int n) { k<<<1, n>>>(n); }\n");
  auto IsCaller = [&](const std::string &Code) {
    write("use.cpp", Code);
    const Outcome Ran = tidy({"--changed", "use.cpp"});
    EXPECT_EQ(Ran.Status, 0) << Ran;
    return Ran.says("1 kernel");
  };
  EXPECT_FALSE(IsCaller("void f() { alignas(16) int a[4]; }"));
  EXPECT_FALSE(IsCaller("void launch(int); auto f() { return &launch; }"));
  EXPECT_FALSE(IsCaller("static void launch(int) {} void f() { launch(1); }"));
  EXPECT_TRUE(IsCaller("void launch(int); void launch() { launch(1); }"));
  EXPECT_TRUE(IsCaller("void k(int); auto f() { return &k; }"));
}

TEST_F(NoDatabase, AChangedCallerHasItsCalleeChecked) {
  write("k.cu", "__global__ void k() {}\nvoid run(int n) { k<<<1, n>>>(); }\n");
  write("use.cpp", "void run(int);\nvoid use() { run(2048); }\n");
  expectErrors(tidy({"--changed", "use.cpp"}), {"k.cu:2"});
  expectClean(tidy({"--only-cuda", "use.cpp"}));
}

TEST_F(NoDatabase, UnitsThatCallEachOtherAreBothChecked) {
  write("a.cu", "void b(int);\nvoid a(int n) { b(n); }\n" + faulty());
  write("b.cu", "void a(int);\nvoid b(int n) { a(n); }\n" + faulty());
  expectErrors(tidy({"-j1"}), {"a.cu:3", "b.cu:3"});
}

TEST_F(NoDatabase, FollowsALongChainOfWrappers) {
  write("k.cu",
        "__global__ void k() {}\nvoid step0(int n) { k<<<1, n>>>(); }\n");
  std::string Steps = "void step0(int);\n";
  for (int I = 1; I <= 200; ++I)
    Steps += "inline void step" + std::to_string(I) + "(int n) { step" +
             std::to_string(I - 1) + "(n); }\n";
  write("steps.h", Steps);
  write("use.cpp", "#include \"steps.h\"\nvoid use() { step200(1); }\n");
  const Outcome Ran = tidy({"--changed", "use.cpp"});
  EXPECT_TRUE(Ran.Status == 0 && Ran.says("1 kernel")) << Ran;
}

TEST_F(NoDatabase, MistakesInADeclaredLaunchAreNamed) {
  write("a.cu", Correct);
  for (const auto &[Text, Cause] : std::map<std::string, std::string>{
           {"Checks: '*'\nLaunches:\n- Kernel: a\n  Blocks: [1]",
            ".cuda-tidy:4:3: unknown key 'Blocks'"},
           {"Launches: [{Kernel: a, Block: [0]}]", "positive"},
           {"Launches: [{Block: [1]}]", "'Kernel'"},
           {"{Launches: [{Kernel: '['}], Checks: '*'}", "not a glob"},
           {"Launches: []\nCheck: x", ".cuda-tidy:2:1: unknown key"}}) {
    write(".cuda-tidy", Text);
    expectRefused(tidy({}), Cause);
  }
  write(".cuda-tidy",
        "{Launches: [{Kernel: fine, Arguments: {n: 1}}, {Kernel: fnie}]}");
  const Outcome Ran = tidy({});
  EXPECT_TRUE(Ran.says("launch 'fnie'") && Ran.says("launch 'fine(n)'")) << Ran;
  const std::string Dumped = tidy({"--dump-config"}).Out;
  write(".cuda-tidy", Dumped);
  EXPECT_TRUE(llvm::StringRef(tidy({"--dump-config"}).Out).contains("fnie"));
}

} // namespace
} // namespace cudatidy::test
