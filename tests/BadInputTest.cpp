// Input that is broken or explosive is named, and costs no other finding.
#include "support/Paths.h"
#include "support/Samples.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cudatidy::test {
namespace {

std::string repeated(const std::string &Text, size_t Times) {
  std::string Result;
  while (Times-- > 0)
    Result += Text;
  return Result;
}

/// \p Pattern with each level as `{0}`, and the one below it as `{1}`.
std::string levels(const char *Pattern, int Count) {
  std::string Result;
  for (int Level = 1; Level <= Count; ++Level)
    Result += formatv(/*Validate=*/false, Pattern, Level, Level - 1);
  return Result;
}

class BadInput : public CommandTest {
protected:
  [[nodiscard]] Outcome capped(const Strings &Arguments) const {
    // AddressSanitizer reserves terabytes.
    Strings Command = {"sh", "-c",
                       LLVM_ADDRESS_SANITIZER_BUILD
                           ? R"(exec "$0" "$@")"
                           : R"(ulimit -v 4194304; exec "$0" "$@")",
                       buildPath("bin/cuda-tidy")};
    llvm::append_range(Command, Arguments);
    return run(Command);
  }

  void expectSourceRefused(const std::string &Code,
                           llvm::StringRef Cause) const {
    write("bad.cu", Code);
    write("good.cu", faulty());
    const Outcome Ran = capped({"bad.cu", "good.cu"});
    expectRefused(Ran, Cause);
    EXPECT_TRUE(Ran.says("bad.cu")) << Ran;
    EXPECT_EQ(Ran.places(), Strings{"good.cu:1"});
  }

  /// Expects the race in a kernel after \p Code to be found, and only that.
  void expectNextChecked(const std::string &Code, llvm::StringRef Count) const {
    write("next.cuh", "__global__ void next(int *p) { *p = threadIdx.x; }\n"
                      "void run(int *p) { next<<<1, 64>>>(p); }\n");
    write("a.cu", Code + "\n#include \"next.cuh\"\n");
    const Outcome Ran = capped({"a.cu"});
    expectErrors(Ran, {"next.cuh:1"});
    EXPECT_TRUE(Ran.says((Count + " not fully analysed").str())) << Ran;
  }
};

TEST_F(BadInput, ABinaryFileOrAPipe) {
  expectSourceRefused(std::string("\177ELF\0\0\1", 7), "is a binary file");
  ASSERT_EQ(run({"mkfifo", "pipe.cu"}).Status, 0);
  expectRefused(capped({"pipe.cu"}), "pipe.cu");
  expectSourceRefused("#include \"pipe.cu\"\n", "pipe.cu");
}

TEST_F(BadInput, ASourceThatIncludesItself) {
  expectSourceRefused(repeated("#include \"bad.cu\"\n", 2),
                      "#include nested too deeply");
}

TEST_F(BadInput, EndlessNesting) {
  expectSourceRefused("int x = " + repeated("(", 1000000), "nesting");
  expectSourceRefused("void f() " + repeated("{", 1000000), "nesting");
  expectSourceRefused("void f() { " + repeated("do ", 3000000),
                      "nests too deeply");
  expectSourceRefused("template <int N> struct S : S<N + 1> {}; S<0> s;",
                      "maximum depth");
}

TEST_F(BadInput, MacrosThatDouble) {
  expectSourceRefused("#define M0\n" + levels("#define M{0} M{1} M{1}\n", 60) +
                          "M60\n",
                      "one use of a macro");
}

TEST_F(BadInput, OptionsFilesThatDouble) {
  write("a.cu", Correct);
  write("0", "");
  for (int Level = 1; Level <= 60; ++Level)
    write(std::to_string(Level), formatv("@{0} @{0}", Level - 1).str());
  expectRefused(capped({"a.cu", "--", "@60"}), "options files");
}

TEST_F(BadInput, ConfigurationThatNestsEndlessly) {
  write("a.cu", Correct);
  for (const char *Opening : {"[", "{a: ", "- ", "? "}) {
    write(".cuda-tidy", "Checks:\n " + repeated(Opening, 1000000));
    expectRefused(capped({"a.cu"}), ".cuda-tidy: it nests too deeply");
  }
  write(".cuda-tidy", "");
  expectRefused(capped({"--line-filter=" + repeated("[", 100000), "a.cu"}),
                "--line-filter");
}

TEST_F(BadInput, ADeepCallTree) {
  expectNextChecked(
      "__device__ int f0(int x) { return x; }\n" +
          levels("__device__ int f{0}(int x) {{ return f{1}(x) * f{1}(x + 1); "
                 "}\n",
                 60) +
          "__global__ void k(int *p) { p[threadIdx.x] = f60(threadIdx.x); }",
      ", 1");
}

TEST_F(BadInput, ThousandsOfBranches) {
  expectNextChecked(
      "__global__ void k(int *p, int *q) { int x = threadIdx.x;\n" +
          levels("if (q[{0}] > x) x += q[{1}]; else if (x & {0}) return;\n",
                 20000) +
          "p[threadIdx.x] = x; }",
      ", 1");
}

TEST_F(BadInput, Recursion) {
  expectNextChecked(
      "__device__ int f(int x) { return x < 2 ? x : f(x - 1) + f(x - 2); }\n"
      "__global__ void k(int *p) { p[threadIdx.x] = f(threadIdx.x); }\n"
      "void again(int *p) { k<<<1, 64>>>(p); again(p); again(p); }",
      "");
}

TEST_F(BadInput, LoopsWithoutEnd) {
  expectNextChecked(
      "__global__ void k(int *p) { __shared__ int s[64];\n" +
          levels("for (int i{0} = 0; i{0} < 1000; ++i{0})\n", 40) +
          "{ s[threadIdx.x] = i1 + i40; __syncthreads(); } }\n"
          "void start(int *p) { for (;;) k<<<1, 64>>>(p); }",
      "");
}

TEST_F(BadInput, AFullDiskLeavesTheOldFileWhole) {
  write("a.cu", levels("struct S{0} {{ char b[40000]; }; "
                       "__global__ void k{0}(S{0}) {{}\n",
                       100));
  for (const auto &[Flag, Old] : std::map<std::string, std::string>{
           {"--write-baseline", "{}"},
           {"--export-fixes", "---\nMainSourceFile:"}}) {
    write("out/kept", Old);
    // Ignoring the signal makes a write past the limit fail, as on a full disk.
    const Outcome Ran =
        run({"sh", "-c",
             R"(trap '' XFSZ; ulimit -f 4; "$0" --no-cache $1 a.cu >/dev/null)",
             buildPath("bin/cuda-tidy"), Flag + "=out/kept"});
    expectRefused(Ran, "out/kept': File too large");
    EXPECT_EQ(read("out/kept"), Old);
    EXPECT_EQ(run({"ls", "-A", "out"}).Out, "kept\n");
  }
}

} // namespace
} // namespace cudatidy::test
