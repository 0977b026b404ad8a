// How the command finds a project's database and chooses its units.
#include "support/Paths.h"
#include "support/Samples.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

namespace cudatidy::test {
namespace {

/// Faulty on line 2, but only under the database's flags.
std::string faultyIfOn(const std::string &Name = "big") {
  return "#if ON\n" + faulty(Name) + "\n#endif\n";
}

class Project : public CommandTest {
protected:
  /// Each command runs in the root, and ends with its file.
  void writeDatabase(const std::string &Folder, const Strings &Commands) const {
    llvm::json::Array Entries;
    for (const llvm::StringRef Command : Commands)
      Entries.push_back(
          llvm::json::Object{{"directory", path("")},
                             {"command", Command},
                             {"file", Command.rsplit(' ').second}});
    write(Folder + "/compile_commands.json",
          llvm::formatv("{0}", llvm::json::Value(std::move(Entries))).str());
  }

  void checkWithCMake(const std::string &Generator) const {
    const Outcome Copied =
        run({"cp", "-r", sourcePath("examples/cmake-project"), "project"});
    ASSERT_EQ(Copied.Status, 0) << Copied;
    const Outcome Configured =
        run({"cmake", "-B", "build", "-G", Generator}, "project");
    ASSERT_EQ(Configured.Status, 0) << Configured;
    const Outcome Ran = tidy({}, "project");
    expectErrors(Ran, {"src/filter.cu:11"});
    EXPECT_TRUE(Ran.says("; 2 files; ")) << Ran;
  }
};

TEST_F(Project, ConfiguredByCMakeForMake) {
  if (!llvm::sys::findProgramByName("nvcc"))
    GTEST_SKIP() << "CMake needs nvcc on PATH to configure a CUDA project";
  checkWithCMake("Unix Makefiles");
}

TEST_F(Project, ConfiguredByCMakeForNinja) {
  if (!llvm::sys::findProgramByName("nvcc"))
    GTEST_SKIP() << "CMake needs nvcc on PATH to configure a CUDA project";
  checkWithCMake("Ninja");
}

TEST_F(Project, DatabaseIsFoundHereAboveOrInABuildFolder) {
  write("src/a.cu", faultyIfOn());
  for (const std::string Folder :
       {".", "build", "cmake-build-debug", "out/build/release"}) {
    SCOPED_TRACE(Folder);
    writeDatabase(Folder, {"nvcc -DON -c src/a.cu"});
    expectErrors(tidy({}), {"src/a.cu:2"});
    expectErrors(tidy({"a.cu"}, "src"), {"a.cu:2"});
    ASSERT_FALSE(
        llvm::sys::fs::remove(path(Folder + "/compile_commands.json")));
  }
  writeDatabase("elsewhere", {"nvcc -DON -c src/a.cu"});
  expectClean(tidy({}));
  expectErrors(tidy({"-p", "elsewhere"}), {"src/a.cu:2"});
}

TEST_F(Project, FlagsReplaceTheDatabase) {
  write("a.cu", faultyIfOn());
  writeDatabase(".", {"nvcc -DON -c a.cu"});
  expectClean(tidy({"a.cu", "--"}));
}

TEST_F(Project, ArgumentsRelativeFoldersAndLinksAreUnderstood) {
  write("my s\xC3\xA9rie/a.cu", faultyIfOn());
  ASSERT_FALSE(llvm::sys::fs::create_link("my s\xC3\xA9rie", path("link")));
  write("build/compile_commands.json",
        "\xEF\xBB\xBF"
        R"([{"directory": "../link", "file": "a.cu",
             "arguments": ["ccache", "nvcc", "-DON", "-c", "a.cu"]}])");
  for (const std::string Path : {"link/a.cu", "my s\xC3\xA9rie"})
    expectErrors(tidy({Path}), {"my s\xC3\xA9rie/a.cu:2"});
}

TEST_F(Project, AFileIsCheckedUnderEachOfItsCommandsAndReportedOnce) {
  write("a.cu", faultyIfOn("on") + faulty("always"));
  writeDatabase(
      ".", {"nvcc -o 1.o -c a.cu", "nvcc -o 2.o -c a.cu", "nvcc -DON -c a.cu"});
  const Outcome Ran = tidy({});
  expectErrors(Ran, {"a.cu:2", "a.cu:4"});
  EXPECT_TRUE(Ran.says("; 1 file; ")) << Ran;
}

TEST_F(Project, HostFilesAreCheckedOnlyIfTheyCallTheRuntime) {
  write("include/gpu.h", "#include <cuda_runtime.h>\ninline " + Unchecked);
  write("uses.cpp", "#include <gpu.h>\n");
  write("plain.cpp", "// cudaFree(p)\nnot even code");
  writeDatabase(".", {"g++ -Iinclude -c uses.cpp", "g++ -c plain.cpp"});
  const Outcome Ran = tidy({"--checks=cuda-unchecked-error"});
  EXPECT_EQ(Ran.Status, 0) << Ran;
  EXPECT_EQ(Ran.places(), Strings{"include/gpu.h:2"}) << Ran;
}

TEST_F(Project, AHeaderIsCheckedThroughAUnitThatIncludesIt) {
  write("include/k.cuh", "__global__ void k(Big) {}\n");
  write("include/all.h", "#include \"k.cuh\"\n");
  const std::string Code =
      "struct Big { char bytes[40000]; };\n#include <all.h>\n";
  write("src/a.cu", Code);
  write("src/b.cu", Code);
  write("src/other.cu", "not even code");
  writeDatabase("build", {"nvcc -Iinclude -c src/a.cu", "nvcc -c src/other.cu",
                          "nvcc -Iinclude -c src/b.cu"});
  expectErrors(tidy({"include/k.cuh", "--header-filter="}),
               {"include/k.cuh:1"});
  expectErrors(tidy({"src/a.cu", "src/b.cu"}), {"include/k.cuh:1"});
}

TEST_F(Project, AHeaderThatNoUnitReallyIncludesIsCheckedAlone) {
  write("k.cuh", "#pragma once\n" + faultyIfOn());
  write("a.cu", "#if 0\n#include \"k.cuh\"\n#endif\n");
  expectErrors(tidy({"k.cuh", "--", "-DON"}), {"k.cuh:3"});
  writeDatabase(".", {"nvcc -DON -c a.cu"});
  expectErrors(tidy({"k.cuh"}), {"k.cuh:3"});
}

TEST_F(Project, ANewFileBorrowsTheClosestFlags) {
  write("one/a.cu", Correct);
  write("two/b.cu", Correct);
  write("two/new.cu", faultyIfOn());
  writeDatabase(".", {"nvcc -c one/a.cu", "nvcc -DON -c two/b.cu"});
  const Outcome Ran = tidy({"two"});
  expectErrors(Ran, {"two/new.cu:2"});
  EXPECT_TRUE(Ran.says("two/new.cu is not in compile_commands.json")) << Ran;
}

TEST_F(Project, WithoutADatabaseFoldersAreSearched) {
  expectRefused(tidy({}), "found no CUDA file");
  write("src/a.cu", faulty());
  write("include/only.h", faulty());
  write("include/plain.h", "not even code");
  write("build/CMakeFiles/id.cu", "not even code");
  write(".hidden/b.cu", "not even code");
  ASSERT_FALSE(llvm::sys::fs::create_link("..", path("src/cycle")));
  expectErrors(tidy({}), {"include/only.h:1", "src/a.cu:1"});
}

TEST_F(Project, WithoutADatabaseAnIncludedSourceIsNoUnit) {
  write("kernels.cu", "__global__ void k(Big) {}\n");
  write("main.cu", "struct Big { char b[40000]; };\n#include \"kernels.cu\"\n");
  expectErrors(tidy({}), {"kernels.cu:1"});
}

TEST_F(Project, OneUnknownNameIsSaidOnce) {
  write("a.cu", "void f() { [] { gone(); }(); }\n");
  write("b.cu", "void g() { gone(); }\n");
  std::string Many;
  for (int I = 0; I < 27; ++I)
    Many += "void h" + std::to_string(I) + "() { other(); }\n";
  write("c.cu", Many);
  const Outcome Ran = tidy({});
  expectRefused(Ran, "a.cu: note: the same for 1 more file: b.cu");
  EXPECT_EQ(llvm::StringRef(Ran.Err).count("was not checked"), 26U) << Ran;
  EXPECT_TRUE(Ran.says("2 more places: c.cu:26:6, c.cu:27:6")) << Ran;
  EXPECT_NE(tidy({"--format=json"}).Out.find("'g' was not checked"),
            std::string::npos);
}

TEST_F(Project, ADatabaseFromElsewhereIsNamedAsTheCause) {
  write("a.cu", Correct);
  auto WrittenIn = [&](const std::string &Folder) {
    const std::string Start = R"({"directory": ")" + Folder + R"(", "file": )";
    write("compile_commands.json",
          "[" + Start + R"("a.cu", "command": "nvcc -c a.cu"}, )" + Start +
              R"("b.cu", "command": "nvcc -c b.cu"}])");
  };
  for (const std::string Folder : {"C:/work", R"(d:\\work)", R"(\\\\box\\w)"}) {
    WrittenIn(Folder);
    expectRefused(tidy({}), "written on Windows");
    expectRefused(tidy({"a.cu"}), "written on Windows");
  }
  WrittenIn(path("moved"));
  const Outcome Ran = tidy({});
  expectRefused(Ran, "from another machine");
  EXPECT_EQ(llvm::StringRef(Ran.Err).count("error: "), 1U) << Ran;
}

TEST_F(Project, ABrokenDatabaseIsNamed) {
  for (const std::string &Text :
       Strings{"", R"([{"directory": "/", "file": "a.cu", "comm)", "{}",
               R"([{"file": "a.cu"}])", std::string(1000000, '[')}) {
    write("compile_commands.json", Text);
    expectRefused(tidy({}),
                  "cannot read the compile database compile_commands.json: ");
  }
}

} // namespace
} // namespace cudatidy::test
