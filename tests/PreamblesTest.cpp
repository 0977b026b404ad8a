// Precompiled headers may change how long a run takes, and nothing else.
#include "driver/project/Database.h"
#include "support/Paths.h"
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

/// Overruns its array on line 3 if `Size` is below 128.
const std::string Fill = R"(__global__ void fill(int *out) {
  __shared__ int stage[Size];
  stage[threadIdx.x] = 1;
  out[threadIdx.x] = stage[threadIdx.x];
}
void run(int *out) { fill<<<1, 128>>>(out); }
)";

class Preambles : public CommandTest {
protected:
  [[nodiscard]] Outcome check(Strings Words, const std::string &Cache) const {
    llvm::append_values(Words, Cache, "--show-gaps", "--", "-Iown", "-isystem",
                        "system");
    llvm::append_range(Words, Flags);
    return tidy(Words);
  }

  /// Checks \p Files as they are, and again after an edit of the first.
  void expectAsWithoutCache(const Strings &Files, int Status) const {
    for (int Run = 0; Run < 2; ++Run) {
      const Outcome Plain = check(Files, "--no-cache");
      const Outcome Ran = check(Files, "--cache-dir=cache");
      EXPECT_EQ(Plain.Status, Status) << Plain;
      EXPECT_EQ(std::tie(Ran.Status, Ran.Out, Ran.Err),
                std::tie(Plain.Status, Plain.Out, Plain.Err));
      write(Files.front(), read(Files.front()) + "\n");
    }
  }

  /// Makes two files include \p Headers, which are then precompiled for all,
  /// and checks a.cu beside them.
  void expectUnmovedBy(const std::string &Headers, int Status) const {
    write("b.cu", Headers);
    write("c.cu", Headers);
    expectAsWithoutCache({"a.cu", "b.cu", "c.cu"}, Status);
  }

  /// How many precompiled headers of the cache have read \p Header.
  [[nodiscard]] size_t layersWith(llvm::StringRef Header) const {
    return llvm::count_if(listFolder(path("cache")), [&](const auto &Entry) {
      const std::string Bytes = readFile(Entry);
      return llvm::StringRef(Bytes).contains("CPCH") &&
             llvm::StringRef(Bytes).split("CPCH").first.contains(Header);
    });
  }

  Strings Flags;
};

TEST_F(Preambles, AFunctionThatTheToolkitRedeclaresCanBeCalled) {
  Flags = {"-std=c++20"};
  write("a.cu", "#include <cmath>\nconstexpr int Size = 64;\n" + Fill + R"(
template <class T> float root(T x) { return std::sqrt(float(x)) + std::abs(1.0F); }
float two() { return root(4); })");
  expectAsWithoutCache({"a.cu"}, 1);
}

TEST_F(Preambles, ARunPrecompilesOnlyWhatFilesShare) {
  for (const std::string Name : {"one", "two", "three"})
    write("system/" + Name + ".h", "#pragma once\nint " + Name + "();\n");
  write("own/common.h", "int common();\n");
  write("a.cu", "#include <one.h>\n#include <two.h>\n#include \"common.h\"\n");
  write("b.cu", "#include <two.h>\n#include <three.h>\n");
  write("c.cu", "#include <one.h>\n");
  expectClean(check({"a.cu", "b.cu", "c.cu"}, "--cache-dir=cache"));
  EXPECT_EQ(layersWith("system/one.h"), 1U);
  EXPECT_EQ(layersWith("system/two.h"), 1U);
  EXPECT_EQ(layersWith("system/three.h"), 0U);
  EXPECT_EQ(layersWith("own/common.h"), 0U);
  write("a.cu", read("a.cu") + Correct);
  expectClean(check({"a.cu", "b.cu", "c.cu"}, "--cache-dir=cache"));
  EXPECT_EQ(layersWith("own/common.h"), 1U);
}

TEST_F(Preambles, OnlyFlagsThatBearOnHeadersSetThemApart) {
  write("system/size.h", "#pragma once\n#ifndef SIZE\n#define SIZE 64\n#endif\n"
                         "constexpr int Size = SIZE;\n");
  write("a.cu", "#include <size.h>\n" + Fill);
  expectAsWithoutCache({"a.cu"}, 1);
  Flags = {"-DUNRELATED", "-Ielsewhere"};
  expectAsWithoutCache({"a.cu"}, 1);
  EXPECT_EQ(layersWith("system/size.h"), 1U);
  Flags = {"-DSIZE=128"};
  expectAsWithoutCache({"a.cu"}, 0);
}

TEST_F(Preambles, AProjectsFolderHidesWhatASystemHeaderIncludes) {
  write("system/outer.h", "#pragma once\n#include <inner.h>\n");
  write("system/inner.h", "constexpr int Size = 64;\n");
  write("a.cu", "#include <outer.h>\n" + Fill);
  expectAsWithoutCache({"a.cu"}, 1);
  write("own/inner.h", "constexpr int Size = 128;\n");
  expectAsWithoutCache({"a.cu"}, 0);
}

TEST_F(Preambles, AnotherFilesMacroIsNotSeen) {
  write("system/size.h", "#pragma once\n#define SIZE 128\n");
  write("a.cu", "#ifndef SIZE\n#define SIZE 64\n#endif\n"
                "constexpr int Size = SIZE;\n" +
                    Fill);
  expectUnmovedBy("#include <size.h>\n", 1);
}

TEST_F(Preambles, AnotherFilesHeaderConfiguresNothing) {
  write("system/large.h", "#pragma once\n#define LARGE\n");
  write("system/size.h", "#pragma once\n#ifdef LARGE\nconstexpr int Size = 128;"
                         "\n#else\nconstexpr int Size = 64;\n#endif\n");
  write("a.cu", "#include <size.h>\n" + Fill);
  expectUnmovedBy("#include <large.h>\n#include <size.h>\n", 1);
  write("a.cu", "#include <large.h>\n#include <size.h>\n" + Fill);
  ASSERT_EQ(run({"rm", "-r", "cache"}).Status, 0);
  expectUnmovedBy("#include <size.h>\n#include <large.h>\n", 0);
}

TEST_F(Preambles, AnotherFilesOverloadIsNotChosen) {
  write("system/pick.h",
        "#pragma once\nconstexpr int pick(int) { return 128; }\n");
  write("a.cu", "constexpr int pick(long) { return 64; }\n"
                "constexpr int Size = pick(0);\n" +
                    Fill);
  expectUnmovedBy("#include <pick.h>\n", 1);
}

TEST_F(Preambles, AnotherFilesNameIsFree) {
  write("system/size.h", "#pragma once\nconstexpr int Size = 64;\n");
  write("a.cu", "constexpr int Size = 128;\n" + Fill);
  expectUnmovedBy("#include <size.h>\n", 0);
}

TEST_F(Preambles, AForgottenIncludeIsStillAnError) {
  write("system/size.h", "#pragma once\nconstexpr int Size = 128;\n");
  write("a.cu", Fill);
  expectUnmovedBy("#include <size.h>\n", 2);
}

TEST_F(Preambles, ThePrecompiledCodeOfTheProjectIsChecked) {
  write("own/all.cuh", R"(#pragma once
#if defined(__clang__) || __GNUC__ < 5
#error the project sees GCC
#endif
namespace library {
template <int Size> )" + Fill.substr(0, Fill.find("void run")) +
                           R"(
template <class T> __global__ void unused(T *) {}
inline int lanes() {
#if __CUDA_ARCH__ >= 800
  return warpsPerBlock();
#endif
  return 32;
}
})" + faulty() + "\n");
  write("a.cu", R"(#include <vector>
#define warpsPerBlock() 4 /* The preamble ends after the next line. */
#include "all.cuh" // Here.
#ifdef __clang__
#error the project sees GCC
#endif
void run(int *out) { library::fill<64><<<1, 128>>>(out); }
)");
  Flags = {"-arch=sm_80"};
  expectAsWithoutCache({"a.cu"}, 1);
  EXPECT_EQ(check({"a.cu"}, "--cache-dir=cache").places(),
            (Strings{"own/all.cuh:8", "own/all.cuh:14", "own/all.cuh:19"}));
  EXPECT_EQ(layersWith("own/all.cuh"), 2U) << "for the device and the host";
}

TEST_F(Preambles, AParseErrorKeepsThem) {
  write("own/size.h", "#include <vector>\nconstexpr int Size = 64;\n");
  write("a.cu",
        "#include \"size.h\"\n" + Fill + "void f() { undeclared(); }\n");
  expectAsWithoutCache({"a.cu"}, 2);
  EXPECT_EQ(layersWith("own/size.h"), 1U) << "a second try would make another";
}

} // namespace
} // namespace cudatidy::test
