// Headers that are generated, missing, alike in name, or not self-contained.
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

using Headers = CommandTest;

const std::string Main = "int main() {}\n";
const std::string Small = "#define SIZE 4\n", Large = "#define SIZE 40000\n";

/// Faulty on line 2 if \p Header makes `SIZE` large.
std::string sizedBy(const std::string &Header) {
  return "#include \"" + Header +
         "\"\nstruct S { char b[SIZE]; }; __global__ void k(S) {}\n";
}

size_t linesOf(const Outcome &Ran, llvm::StringRef Level) {
  return llvm::StringRef(Ran.Err).count((": " + Level + ": ").str());
}

TEST_F(Headers, AGeneratedOneIsFoundInTheBuildFolder) {
  write("build/CMakeCache.txt", "");
  write("build/one/gen/config.h", Small);
  write("build/two/gen/config.h", Large);
  write("build/two/copied.cu", faulty());
  write("one/a.cu", sizedBy("config.h"));
  write("two/a.cu", sizedBy("config.h"));
  expectErrors(tidy({}), {"two/a.cu:2"});
}

TEST_F(Headers, AMissingOneIsTracedToItsTemplate) {
  write("app/a.cu", sizedBy("config.h"));
  write("app/cmake/config.h.in", "#define SIZE @SIZE@\n");
  write("other/config.h", Large);
  const Outcome Ran = tidy({});
  expectRefused(Ran, "a.cu:1:10: error: the header 'config.h' was not found; "
                     "the build makes it from app/cmake/config.h.in");
  EXPECT_EQ(Ran.Out, "");
  write("app/a.cu", "#include \"api/model.pb.h\"\n");
  write("api/model.proto", "");
  expectRefused(tidy({}), "from api/model.proto");
}

TEST_F(Headers, AMissingOneIsTracedToAnEmptySubmodule) {
  write(".gitmodules", "[submodule \"a\"]\r\n\tpath = deps/cutlass\r\n"
                       "[submodule \"b\"]\r\n\tpath = deps/kit\r\n");
  write("a.cu", "#include <cute/absent.hpp>\n");
  expectRefused(tidy({}), "the submodule deps/cutlass is empty");
  write("a.cu", "#include <tiles.h>\n");
  expectRefused(tidy({}), "an empty submodule (deps/cutlass, deps/kit)");
  expectRefused(tidy({"a.cu", "--", "-Ideps/kit/include"}),
                "the submodule deps/kit is empty");
  write("deps/cutlass/README", "");
  write("deps/kit/README", "");
  EXPECT_FALSE(tidy({}).says("submodule"));
}

TEST_F(Headers, AnotherProgramsCopyIsNotTaken) {
  write("apps/a/a.cu", sizedBy("size.h") + Main);
  write("apps/b/main.cpp", Main);
  write("apps/b/size.h", Small);
  write("apps/c/main.cpp", Main);
  write("apps/c/size.h", "#define SIZE 8\n");
  expectRefused(tidy({}), "if it is one of apps/b/size.h, apps/c/size.h");
  write("include/size.h", Large);
  expectErrors(tidy({}), {"apps/a/a.cu:2"});
  write("apps/a/Makefile", "# -I../b\nFLAGS = -O2 -I ../c\n");
  const Outcome Ran = tidy({});
  expectClean(Ran);
  EXPECT_TRUE(Ran.says("1 include folder: apps/c\n")) << Ran;
}

TEST_F(Headers, AFolderTakenForOneDoesNotSupplyAnother) {
  write("a/src/a.cu", "#include \"timing.h\"\n" + sizedBy("size.h") + Main);
  write("a/include/size.h", Large);
  write("b/main.cpp", Main);
  write("b/timing.h", "");
  write("b/size.h", Small);
  expectErrors(tidy({}), {"a/src/a.cu:3"});
  EXPECT_EQ(tidy({"--write-config"}).Status, 0);
  expectErrors(tidy({}), {"a/src/a.cu:3"});
}

TEST_F(Headers, OneThatNoSourceIncludesIsCheckedInTheHeaderThatDoes) {
  write("all.cuh", "#pragma once\nstruct Big { char b[40000]; };\n"
                   "template <int = 0> void f();\n#include \"a_part.cuh\"\n");
  write("a_part.cuh", "__global__ void k(Big) {}\n");
  expectErrors(tidy({}), {"a_part.cuh:1"});
  expectErrors(tidy({"a_part.cuh"}), {"a_part.cuh:1"});
  write("a_part.cuh",
        "#pragma once\n#include \"all.cuh\"\n__global__ void k(Big) {}\n");
  expectErrors(tidy({"all.cuh"}), {"a_part.cuh:3"});
}

TEST_F(Headers, OneThatIsNotSelfContainedIsNoErrorUnlessItIsNamed) {
  write("a.cu", "#ifdef ROCM\n#include \"amd.cuh\"\n#endif\n" + Correct);
  write("amd.cuh", "#include <hip/absent.h>\n");
  write("part.cuh", "__global__ void k(Unknown) {}\n");
  const Outcome Ran = tidy({});
  expectClean(Ran);
  EXPECT_TRUE(Ran.says("part.cuh, amd.cuh")) << Ran;
  expectClean(tidy({"--changed", "part.cuh"}));
  expectRefused(tidy({"part.cuh"}), "unknown type name 'Unknown'");
  write("part.cuh", "__global__ void k() { int; ) }\n");
  expectRefused(tidy({}), "part.cuh:1");
  write("part.cuh", "#include \"absent.h\"\n");
  expectRefused(tidy({}), "'absent.h' was not found");
}

TEST_F(Headers, ASourceThatOnlySomeBuildsIncludeNeedsItsHeaders) {
  write("a.cu", "#ifdef UNITY\n#include \"b.cu\"\n#endif\n" + Correct);
  write("b.cu", "#include \"absent.h\"\n");
  expectRefused(tidy({}), "'absent.h' was not found");
}

TEST_F(Headers, OneLibraryIsOneCause) {
  write("a.cu", "#include <cutlass/one.h>\n#include <cute/two.h>\n");
  write("b.cu", "#include <cutlass/three.h>\n");
  const Outcome Ran = tidy({});
  expectRefused(Ran, "the same for 1 more file: b.cu");
  EXPECT_EQ(linesOf(Ran, "error"), 1U) << Ran;
  EXPECT_NE(tidy({"--format=json"}).Out.find("three.h"), std::string::npos);
}

TEST_F(Headers, WhatAMissingOneCouldHaveChangedDrawsNoFinding) {
  const std::string Code = R"(
#ifndef TILE
#define TILE 8
#endif
#if HAVE_SYNC
#define DOWN(v) __shfl_down_sync(~0u, v, 1)
#else
#define DOWN(v) __shfl_down(v, 1)
#endif
constexpr int Tile = TILE;
struct Wide {
#ifndef COMPACT
  char bytes[40000];
#endif
};
__global__ void shift(float *v) { v[threadIdx.x] = DOWN(1.f); }
__global__ void fill(int *v) { __shared__ int s[Tile]; v[threadIdx.x] = s[threadIdx.x] = 1; }
__global__ void take(Wide) {}
void go(int *v) { fill<<<1, 64>>>(v); }
#include "guarded.h"
)";
  write("guarded.h", "#ifndef GUARDED\n#define GUARDED\n#ifndef _WIN32\n" +
                         faulty() + "\n#endif\n#endif\n");
  write("a.cu", "#include \"config.h\"" + Code);
  const Outcome Ran = tidy({"a.cu"});
  expectRefused(Ran, "config.h");
  EXPECT_EQ(Ran.places(), Strings{"guarded.h:4"}) << Ran;

  // Neither a library's header nor a later one defines these macros.
  const Strings All = {"a.cu:16", "a.cu:17", "a.cu:18", "guarded.h:4"};
  write("a.cu", "#include <cutlass/absent.h>" + Code);
  EXPECT_EQ(tidy({"a.cu"}).places(), All);
  write("a.cu", Code + "#include \"config.h\"\n");
  EXPECT_EQ(tidy({"a.cu"}).places(), All);
}

TEST_F(Headers, DoubtReachesGlobalsSpecifiersAndTemplateArguments) {
  const std::string Code = R"(
#ifndef MANY
#define MANY 30000
#endif
#if ON_DEVICE
#define BOTH __host__ __device__
#else
#define BOTH
#endif
__constant__ float table[MANY];
#if ON_DEVICE
__device__
#endif
int one() { return 1; }
BOTH int two() { return 2; }
__global__ void first(int *v) { v[threadIdx.x] = one(); }
__global__ void second(int *v) { v[threadIdx.x] = two(); }
__global__ void plain() {}
template <int N> void inner() { plain<<<1, N>>>(); }
template <int N> void outer() { inner<N>(); }
void go() { outer<MANY>(); }
)";
  write("a.cu", Code);
  expectErrors(tidy({}), {"a.cu:10", "a.cu:16", "a.cu:17", "a.cu:19"});
  write("a.cu", "#include \"config.h\"" + Code);
  const Outcome Ran = tidy({});
  expectRefused(Ran, "config.h");
  EXPECT_EQ(Ran.Out, "");
}

} // namespace
} // namespace cudatidy::test
