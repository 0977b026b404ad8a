// `--shard`: the parts of a run add up to the whole.
#include "support/Samples.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace cudatidy::test {
namespace {

class Shards : public CommandTest {
protected:
  /// The findings of all \p Count shards, sorted, and how many each has.
  [[nodiscard]] std::pair<Strings, std::multiset<size_t>>
  placesIn(unsigned Count) const {
    Strings Places;
    std::multiset<size_t> Sizes;
    for (unsigned I = 1; I <= Count; ++I) {
      const Outcome Ran = tidy({llvm::formatv("--shard={0}/{1}", I, Count)});
      EXPECT_EQ(Ran.Status, Ran.places().empty() ? 0 : 1) << Ran;
      llvm::append_range(Places, Ran.places());
      Sizes.insert(Ran.places().size());
    }
    llvm::sort(Places);
    return {Places, Sizes};
  }
};

TEST_F(Shards, AreDisjointAndEven) {
  for (const std::string Name : {"a", "b", "c", "d", "e", "f"})
    write(Name + ".cu", faulty(Name));
  const auto [Places, Sizes] = placesIn(3);
  EXPECT_EQ(Places, tidy({}).places());
  EXPECT_EQ(Sizes, (std::multiset<size_t>{2, 2, 2}));
}

TEST_F(Shards, ALongFileIsAShardByItself) {
  write("a.cu", faulty("a") + std::string(100'000, ' '));
  for (const std::string Name : {"b", "c", "d"})
    write(Name + ".cu", faulty(Name));
  EXPECT_EQ(placesIn(2).second, (std::multiset<size_t>{1, 3}));
}

TEST_F(Shards, FollowCallsFromOtherShards) {
  write("kernel.cu", R"(__global__ void fill(int *out) {
  __shared__ int stage[64];
  stage[threadIdx.x] = 1;
  out[threadIdx.x] = stage[threadIdx.x];
}
void launch(int *out, int threads) { fill<<<1, threads>>>(out); })");
  write("relay.cu", "void launch(int *, int);\n"
                    "void relay(int *out, int n) { launch(out, 2 * n); }");
  write("main.cu", R"(void relay(int *, int);
int main() { int *out; cudaMalloc(&out, 512); relay(out, 64); cudaFree(out); })");
  expectErrors(tidy({}), {"kernel.cu:3"});
  for (const unsigned Count : {1, 2, 3, 5})
    EXPECT_EQ(placesIn(Count).first, Strings{"kernel.cu:3"}) << Count;
}

TEST_F(Shards, AHeaderThatItsIncluderLeavesOutIsCheckedOnce) {
  write("a.cu", "#ifdef NEVER\n#include \"left.cuh\"\n#endif\n" + Correct);
  write("b.cu", Correct);
  write("left.cuh", faulty());
  EXPECT_EQ(placesIn(2).first, Strings{"left.cuh:1"});
}

TEST_F(Shards, BadOnesAreRefused) {
  write("a.cu", Correct);
  expectRefused(tidy({"--shard=5/3"}), "no shard 5: they count from 1 to 3");
  expectRefused(tidy({"--shard=0/3"}), "no shard 0");
  for (const std::string Text : {"", "2", "1/0", "-1/2", "a/b", "1/2/3"})
    expectRefused(tidy({"--shard=" + Text}), "expected I/N");
  expectRefused(tidy({"--shard=1/2", "--write-baseline=old.json"}),
                "--write-baseline needs all the files");
}

} // namespace
} // namespace cudatidy::test
