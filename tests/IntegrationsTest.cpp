// What the hook and the CMake package rest on, and the installed tree.
#include "support/Paths.h"
#include "support/Samples.h"

#include "llvm/Support/Program.h"

namespace cudatidy::test {
namespace {

std::string sized(const std::string &Factor) {
  return "#include \"size.h\"\nstruct S { char b[SIZE * " + Factor +
         "]; };\n__global__ void k(S) {}\n";
}

class Integrations : public CommandTest {
protected:
  void buildWithCMake(const std::string &Generator) const {
    if (!llvm::sys::findProgramByName("nvcc"))
      GTEST_SKIP() << "CMake needs nvcc on PATH to configure a CUDA project";
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(Sample CXX CUDA)
find_package(CudaTidy 0.1 REQUIRED)
add_library(sample a.cu "b c.cu" plain.cpp)
target_include_directories(sample PRIVATE "in c")
cuda_tidy_target(sample OPTIONS --warnings-as-errors=*)
)");
    write("in c/size.h", "#define SIZE 4\n");
    write("a.cu", sized("1000"));
    write("b c.cu", Correct);
    write("plain.cpp", "int plain;\n");
    const Strings Configure = {"cmake", "-Bbuild", "-G", Generator,
                               "-DCMAKE_PREFIX_PATH=" + buildPath("")};
    const Outcome Configured = run(Configure);
    ASSERT_EQ(Configured.Status, 0) << Configured;
    auto Build = [&](bool Passes, const Strings &Steps) {
      const Outcome Ran = run({"cmake", "--build", "build", "-t", "cuda-tidy"});
      EXPECT_EQ(Ran.Status == 0, Passes) << Ran;
      for (const std::string Source : {"a.cu", "b c.cu"})
        EXPECT_EQ(Ran.Out.find("] cuda-tidy " + Source) != std::string::npos,
                  llvm::is_contained(Steps, Source))
            << Source << ": " << Ran;
    };
    Build(true, {"a.cu", "b c.cu"});
    ASSERT_EQ(run(Configure).Status, 0);
    Build(true, {});
    write("in c/size.h", "#define SIZE 40\n");
    Build(false, {"a.cu"});
    Build(false, {"a.cu"});
    write("in c/size.h", "#define SIZE 2\n");
    Build(true, {"a.cu"});
  }
};

TEST_F(Integrations, NinjaChecksASourceOnlyWhenNeeded) {
  buildWithCMake("Ninja");
}

TEST_F(Integrations, MakeChecksASourceOnlyWhenNeeded) {
  buildWithCMake("Unix Makefiles");
}

TEST_F(Integrations, AChangedHeaderIsCheckedInEveryUnit) {
  write("include/size.h", "#define SIZE 40\n");
  write("src/a.cu", sized("1"));
  write("src/deep/b.cu", sized("1000"));
  write("plain.cpp", "#include <absent.h>\n");
  write("plain.h", "broken\n");
  expectErrors(tidy({"--changed", "include/size.h"}), {"src/deep/b.cu:3"});
  expectClean(tidy({"--changed", "plain.cpp", "plain.h", "deleted.cu"}));
  expectClean(tidy({"--changed"}));
}

TEST_F(Integrations, WhatIsNotCheckedMayBeNamedAndAllowed) {
  write("a.cu", "void f() { broken; }\n");
  const Outcome Ran = tidy({"--allow-unchecked", "--quiet"});
  EXPECT_EQ(Ran.Status, 0);
  EXPECT_TRUE(Ran.says("a.cu: error: not fully checked")) << Ran;
  write("b.cu", faulty());
  expectErrors(tidy({"--allow-unchecked"}), {"b.cu:1"});
}

TEST_F(Integrations, TheInstalledTreeCanBeMoved) {
  const Outcome Installed =
      run({"cmake", "--install", buildPath(""), "--prefix", path("first")});
  ASSERT_EQ(Installed.Status, 0) << Installed;
  ASSERT_EQ(run({"mv", "first", "second place"}).Status, 0);
  write("a.cu", faulty());
  // A toolkit that was fetched for the build lies in the build folder.
  expectErrors(run({"env", "-u", "CUDA_TIDY_IGNORE_INSTALLED_CUDA",
                    "CUDA_PATH=" + buildPath("cuda"),
                    "second place/bin/cuda-tidy", "--depfile=a.d", "a.cu"}),
               {"a.cu:1"});
  EXPECT_NE(read("a.d").find("second\\ place/lib/cuda-tidy/clang/"),
            std::string::npos);
}

TEST_F(Integrations, TheDiffScriptShowsWhatTwoBuildsDisagreeOn) {
  write("same/a.cu", faulty());
  write("other one/a.cu", faulty() + "\n" + Unchecked);
  const std::string Old = buildPath("bin/cuda-tidy");
  write("new", "#!/bin/sh\nexec '" + Old + "' --checks=cuda-unchecked-error\n");
  ASSERT_EQ(run({"chmod", "+x", "new"}).Status, 0);
  const std::string Script = sourcePath("scripts/diff-findings");
  EXPECT_EQ(run({Script, Old, "./new", "same"}).Status, 0);
  const Outcome Ran = run({Script, Old, "./new", "same", "other one"});
  EXPECT_EQ(Ran.Status, 1);
  EXPECT_TRUE(Ran.Out.starts_with("same: the same 1\nother one:\n+ a.cu:2:"))
      << Ran;
  EXPECT_EQ(llvm::count(Ran.Out, '\n'), 3) << Ran;
  write("broken/a.cu", "#include <absent.h>\n");
  write("broken/b.cu", "#include <absent.h>\n");
  EXPECT_EQ(run({Script, Old, Old, "broken"}).Out, "broken: the same 2\n");
  expectRefused(run({Script, Old, "false", "same"}), "did not finish in same");
}

} // namespace
} // namespace cudatidy::test
