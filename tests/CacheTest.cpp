// The cache may change how long a run takes, and nothing else.
#include "driver/project/Database.h"
#include "frontend/CacheFolder.h"
#include "support/Paths.h"
#include "support/Samples.h"

#include "llvm/Support/FileSystem.h"

namespace cudatidy::test {
namespace {

class Cache : public CommandTest {
protected:
  void SetUp() override {
    write("system/size.h", "constexpr int Size = 64;\n");
    write("own/block.h", "constexpr int Block = 128;\n");
    write("a.cu", R"(#include <size.h>
#include <vector>
#include "block.h"
__global__ void fill(int *out) {
  __shared__ int stage[Size];
  stage[threadIdx.x] = 1;
  out[threadIdx.x] = stage[threadIdx.x];
}
void run(int *out) { fill<<<1, Block>>>(out); })");
  }

  [[nodiscard]] Outcome check(Strings Words = {"--cache-dir=cache"}) const {
    llvm::append_values(Words, "a.cu", "--", "-Ifirst", "-Iown", "-isystem",
                        "system");
    return tidy(Words);
  }

  void expectAsWithoutCache(bool Faulty) const {
    const Outcome Plain = check({"--no-cache"});
    EXPECT_EQ(Plain.Status, Faulty ? 1 : 0) << Plain;
    for (int Run = 0; Run < 2; ++Run) {
      const Outcome Ran = check();
      EXPECT_EQ(std::tie(Ran.Status, Ran.Out, Ran.Err),
                std::tie(Plain.Status, Plain.Out, Plain.Err));
    }
  }
};

TEST_F(Cache, FollowsChangedAndShadowedHeaders) {
  expectAsWithoutCache(/*Faulty=*/true);
  write("own/block.h", "constexpr int Block =  64;\n");
  expectAsWithoutCache(/*Faulty=*/false);
  write("system/size.h", "constexpr int Size = 32;\n");
  expectAsWithoutCache(/*Faulty=*/true);
  write("first/size.h", "constexpr int Size = 64;\n");
  expectAsWithoutCache(/*Faulty=*/false);
  write("block.h", "constexpr int Block = 256;\n");
  expectAsWithoutCache(/*Faulty=*/true);
}

TEST_F(Cache, FollowsFlagsAndConfiguration) {
  expectErrors(check(), {"a.cu:6"});
  expectClean(
      check({"--cache-dir=cache", "--checks=-cuda-shared-size-mismatch"}));
  expectClean(
      check({"--cache-dir=cache", "--extra-arg=-D__shared__=volatile static",
             "--checks=-*,cuda-device-vla"}));
  EXPECT_TRUE(llvm::StringRef(check({"--cache-dir=cache", "--kernels"}).Out)
                  .contains("Blocks/SM"));
  write(".cuda-tidy", "Checks: '-cuda-shared-*'\n");
  expectClean(check());
}

TEST_F(Cache, AMacroBeforeASystemHeaderStillReachesIt) {
  write("system/size.h",
        "#ifndef SIZE\n#define SIZE 64\n#endif\nconstexpr int Size = SIZE;\n");
  expectAsWithoutCache(/*Faulty=*/true);
  write("a.cu", "#define SIZE 128\n" + read("a.cu"));
  expectAsWithoutCache(/*Faulty=*/false);
}

TEST_F(Cache, AHeadersKernelIsJudgedUnderEachLaunch) {
  write("own/block.h",
        R"(template <int Threads> __global__ void mirror(int *out) {
  __shared__ int stage[64];
  stage[threadIdx.x] = out[threadIdx.x];
  WAIT;
  out[threadIdx.x] = stage[63 - threadIdx.x];
})");
  for (const auto &[Wait, Threads, Faulty] :
       {std::tuple("__syncthreads()", "64", false),
        std::tuple("__syncthreads() ", "64", false),
        std::tuple("__syncwarp()", "64", true),
        std::tuple("__syncthreads()", "128", true)}) {
    write("a.cu",
          std::string("#define WAIT ") + Wait +
              "\n#include \"block.h\"\nvoid run(int *out) { mirror<0><<<1, " +
              Threads + ">>>(out); }");
    expectAsWithoutCache(Faulty);
  }
}

TEST_F(Cache, StillHitsWhenTheCheckoutMoves) {
  write("old/.git/HEAD", "");
  write("old/include/both.cuh", faulty());
  write("old/a.cu", "#include <both.cuh>\n" + Fixable);
  write("old/b.cu", "#include <vector>\n" + WithGap);
  const Strings Words = {"--cache-dir=../cache", "--format=json"};
  expectErrors(tidy({Words.front()}, "old"), {"a.cu:5", "include/both.cuh:1"});
  // A unit that is checked again would put these back.
  size_t Layers = 0;
  for (const std::string &Entry : listFolder(path("cache")))
    if (llvm::StringRef(readFile(Entry)).contains("CPCH"))
      Layers += llvm::sys::fs::remove(Entry) ? 0 : 1;
  ASSERT_GT(Layers, 0U);
  ASSERT_FALSE(llvm::sys::fs::rename(path("old"), path("elsewhere")));
  EXPECT_EQ(tidy(Words, "elsewhere").Out,
            tidy({"--no-cache", Words.back()}, "elsewhere").Out);
  for (const std::string &Entry : listFolder(path("cache")))
    EXPECT_FALSE(llvm::StringRef(readFile(Entry)).contains("CPCH"));
}

TEST_F(Cache, NamesAHeaderOutsideAMovedCheckoutByItsNewPath) {
  write("old/project/.git/HEAD", "");
  write("old/outside.cuh", faulty());
  write("old/project/a.cu", "#include \"../outside.cuh\"\n");
  const Strings Words = {"--cache-dir=../../cache", "a.cu", "--"};
  EXPECT_EQ(tidy(Words, "old/project").Status, 1);
  ASSERT_FALSE(llvm::sys::fs::rename(path("old"), path("new")));
  EXPECT_EQ(tidy(Words, "new/project").Out,
            tidy({"--no-cache", "a.cu", "--"}, "new/project").Out);
}

TEST_F(Cache, FollowsTheDatabaseAndTheCallersOfOneFile) {
  auto List = [&](const Strings &Commands) {
    std::string Text;
    for (const llvm::StringRef Command : Commands)
      Text +=
          llvm::formatv(R"(,{{"directory":"{0}","command":"{1}","file":"{2}"})",
                        path("p"), Command, Command.rsplit(' ').second);
    write("p/compile_commands.json", "[" + Text.substr(1) + "]");
  };
  auto Check = [&] { return tidy({"--cache-dir=../cache", "a.cu"}, "p"); };
  const std::string Kernel = R"(__global__ void fill(int *out) {
  __shared__ int stage[SIZE];
  stage[threadIdx.x] = 1;
  out[threadIdx.x] = stage[threadIdx.x];
}
)";
  auto Launcher = [](const std::string &Name) {
    return "void " + Name + "(int *out, int n) { fill<<<1, n>>>(out); }";
  };
  write("p/a.cu", Kernel + Launcher("launch"));
  write("p/b.cu", "");
  List({"nvcc -DSIZE=64 -c a.cu", "nvcc -c b.cu"});
  expectClean(Check());
  write("p/b.cu", "void start(int *, int); void f(int *p) { start(p, 128); }");
  expectClean(Check());
  write("p/a.cu", Kernel + Launcher("start"));
  expectErrors(Check(), {"a.cu:3"});
  write("p/a.cu", "\n" + read("p/a.cu"));
  expectErrors(Check(), {"a.cu:4"});
  List({"nvcc -DSIZE=128 -c a.cu", "nvcc -c b.cu"});
  expectClean(Check());
  List({"nvcc -DSIZE=64 -c a.cu"});
  expectClean(Check());
}

TEST_F(Cache, FindsTheSameColdWarmShardedAndWithout) {
  write("own/both.cuh", "#include <string>\n" + faulty());
  write("b.cu", "#include <map>\n#include \"both.cuh\"\n" + Fixable);
  write("c.cu", R"(#include "both.cuh"
#include <vector>
__global__ void shift(int *v) { v[threadIdx.x] = v[threadIdx.x + 1]; }
void launch(int *v, int threads) { shift<<<1, threads>>>(v); })");
  write("d.cu", "void launch(int *, int); void f(int *v) { launch(v, 2000); }");
  write("compile_flags.txt", "-Iown\n-isystem\nsystem\n");
  auto Findings = [&](const Strings &Words) {
    std::set<Strings> All;
    for (Printed &F : tidy(Words).findings()) {
      llvm::append_values(F.Notes, F.File, std::to_string(F.Line), F.Level,
                          F.Message);
      All.insert(F.Notes);
    }
    return All;
  };
  const std::set<Strings> Plain = Findings({"--no-cache"});
  ASSERT_GE(Plain.size(), 4U);
  EXPECT_EQ(Findings({"--cache-dir=cache"}), Plain);
  EXPECT_EQ(Findings({"--cache-dir=cache"}), Plain);
  std::set<Strings> Sum = Findings({"--cache-dir=other", "--shard=1/2"});
  Sum.merge(Findings({"--cache-dir=other", "--shard=2/2"}));
  EXPECT_EQ(Sum, Plain);
}

TEST_F(Cache, DamagedEntriesAreMisses) {
  expectErrors(check(), {"a.cu:6"});
  for (const bool Cut : {true, false}) {
    for (const std::string &Entry : listFolder(path("cache"))) {
      std::string Bytes = readFile(Entry);
      if (Cut)
        Bytes.resize(Bytes.size() / 2);
      else if (!Bytes.empty())
        Bytes[Bytes.size() / 2] ^= 1;
      write("cache/" + llvm::StringRef(Entry).rsplit('/').second.str(), Bytes);
    }
    expectErrors(check(), {"a.cu:6"});
  }
}

TEST_F(Cache, AFolderThatCannotBeWrittenIsDoneWithout) {
  write("file", "");
  expectErrors(check({"--cache-dir=file/cache"}), {"a.cu:6"});
  // A limit on the size of files fails writes as a full disk does.
  expectErrors(
      run({"sh", "-c",
           "trap '' XFSZ; ulimit -f 64; exec \"$0\" --cache-dir=cache a.cu -- "
           "-Iown -isystem system",
           buildPath("bin/cuda-tidy")}),
      {"a.cu:6"});
  expectErrors(check(), {"a.cu:6"});
}

TEST_F(Cache, ServesRunsAtTheSameTime) {
  const Outcome Ran = run({"sh", "-c",
                           "for n in 1 2 3; do \"$0\" --cache-dir=cache a.cu "
                           "-- -Iown -isystem system >out$n & done; wait",
                           buildPath("bin/cuda-tidy")});
  ASSERT_EQ(Ran.Status, 0) << Ran;
  for (const char *Output : {"out1", "out2", "out3"})
    EXPECT_EQ(read(Output), check({"--no-cache"}).Out);
}

TEST_F(Cache, StaysUnderItsCapAndLeavesOtherFilesAlone) {
  constexpr size_t Cap = 10'000;
  write("cache/notes.txt", std::string(2 * Cap, 'x'));
  const CacheFolder Folder(path("cache"), Cap);
  size_t Kept = 0;
  for (const char *Key : {"a", "b", "c", "d", "e"})
    Folder.store(Key, {std::string(Cap / 3, 'x')});
  for (const char *Key : {"a", "b", "c", "d", "e"})
    Kept += Folder.load(Key) ? 1 : 0;
  EXPECT_EQ(Kept, 2U);
  EXPECT_TRUE(llvm::sys::fs::exists(path("cache/notes.txt")));
}

} // namespace
} // namespace cudatidy::test
