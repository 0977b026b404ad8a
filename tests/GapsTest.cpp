// Each kind of gap comes of some input, and is the same from the cache.
#include "findings/GapText.h"
#include "support/Paths.h"
#include "support/Samples.h"

#include "llvm/ADT/StringExtras.h"

namespace cudatidy::test {
namespace {

using Gaps = CommandTest;

std::string input() { return readFile(sourcePath("test-inputs/gaps/kinds.h")); }

TEST_F(Gaps, EachKindComesOfSomeInput) {
  const std::string Source = input();
  write("a.cu", Source);
  write("b.cu", "void launch(int) { cudaDeviceSynchronize(); }\n");
  const Strings Words = {
      "--show-gaps", "--cache-dir=cache", "a.cu",        "b.cu",
      "--",          "-std=c++17",        "-arch=sm_90", "-rdc=true"};
  const Outcome Ran = tidy(Words);
  std::set<std::pair<unsigned, std::string>> Shown;
  for (const Printed &Left : Ran.gaps())
    Shown.emplace(Left.Line, Left.Rule);
  std::set<std::string> Marked;
  unsigned Number = 0;
  for (const llvm::StringRef Line : llvm::split(Source, '\n')) {
    ++Number;
    if (const std::string Kind = Line.split("// gap: ").second.str();
        !Kind.empty()) {
      Marked.insert(Kind);
      EXPECT_TRUE(Shown.contains({Number, Kind})) << Line.str() << '\n' << Ran;
    }
  }
  const std::string Manual = readFile(sourcePath("docs/architecture.md"));
  for (int Is = 0; Is <= static_cast<int>(Gap::Kind::SolverBudget); ++Is) {
    const llvm::StringRef Kind = nameOf(static_cast<Gap::Kind>(Is));
    EXPECT_TRUE(Marked.contains(Kind.str())) << "no input for " << Kind.str();
    EXPECT_TRUE(llvm::StringRef(Manual).contains("| `" + Kind.str() + "` |"))
        << "the manual lacks " << Kind.str();
  }

  // The unit's result is cached, and so are the replays that an edit leaves be.
  EXPECT_EQ(tidy(Words).Out, Ran.Out);
  write("a.cu", Source + "int unrelated;\n");
  EXPECT_EQ(tidy(Words).Out, Ran.Out);
}

TEST_F(Gaps, TheTraceShowsEventsAtTheProjectsOwnLines) {
  write("a.cu", R"(#include <vector>
__global__ void mirror(int *data) {
  __shared__ int stage[64];
  stage[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = stage[63 - threadIdx.x];
}
int main() {
  std::vector<int> host(64);
  int *data;
  cudaMalloc(&data, 256);
  cudaMemcpy(data, host.data(), 256, cudaMemcpyHostToDevice);
  mirror<<<1, 64>>>(data);
  cudaFree(data);
})");
  const Outcome Ran = tidy({"--dump-trace", "a.cu"});
  expectClean(Ran);
  llvm::StringRef Rest = Ran.Err;
  for (const char *Event :
       {"Allocation At=a.cu:11", "Copy Index=1 At=a.cu:12",
        "Launch Index=2 At=a.cu:13", "Access At=a.cu:4",
        "Barrier Index=2 At=a.cu:5", "How=read Target=stage",
        "Release Index=3 At=a.cu:14"}) {
    Rest = Rest.substr(Rest.find(Event));
    ASSERT_FALSE(Rest.empty()) << Ran << "lacks " << Event;
  }
  EXPECT_FALSE(Ran.says("OpaqueCall") || Ran.says(".h:")) << Ran;
}

} // namespace
} // namespace cudatidy::test
