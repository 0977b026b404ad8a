// Faulty kernels that a careless proof would call safe.
#include "support/Samples.h"

#include "llvm/Support/Regex.h"

namespace cudatidy::test {
namespace {

class Proofs : public CommandTest {
protected:
  /// Expects the row of kernel `k` to hold an access that is reported or
  /// undecided. The host knows the sizes of `in` and `out`, but not `n`.
  void expectNotSafe(const std::string &Body, const std::string &Helpers = "",
                     const std::string &Launch = "1, 64") const {
    write("a.cu",
          Helpers +
              "\n__global__ void k(const int *in, int *out, unsigned n) {\n"
              "__shared__ int s[64];\nconst unsigned t = threadIdx.x;\n" +
              Body +
              "\n}\nvoid run(unsigned n) {\nint *in, *out;\n"
              "cudaMalloc(&in, 256);\ncudaMalloc(&out, 256);\nk<<<" +
              Launch + ">>>(in, out, n);\ncudaFree(in);\ncudaFree(out);\n}\n");
    const Outcome Ran = tidy({"--kernels", "a.cu", "--", "-arch=sm_90"});
    ASSERT_LE(Ran.Status, 1) << Ran;
    const std::string Tally = "([0-9]+ / [0-9]+ / [0-9]+|-) +";
    const std::string Safe = "([0-9]+ / 0 / 0|-) +";
    ASSERT_TRUE(llvm::Regex(" " + Tally + Tally + "a.cu").match(Ran.Out))
        << Ran;
    EXPECT_FALSE(llvm::Regex(" " + Safe + Safe + "a.cu").match(Ran.Out)) << Ran;
  }
};

TEST_F(Proofs, HalfAWarpsMaskOrdersOnlyThatHalf) {
  expectNotSafe("s[t] = in[t]; __syncwarp(t % 32 < 16 ? 0xffffu : 0xffff0000u);"
                "out[t] = s[t ^ 16];");
  expectNotSafe("s[t] = in[t]; if (t % 32 < 16) { __syncwarp(0xffffu);"
                "out[t] = s[t + 16]; }");
}

TEST_F(Proofs, AWaitMayLeaveACopyInFlight) {
  expectNotSafe(
      "__pipeline_memcpy_async(s + t, in + t, 4); __pipeline_commit();"
      "__pipeline_wait_prior(1); __syncthreads(); out[t] = s[63 - t];",
      "#include <cuda_pipeline.h>");
}

TEST_F(Proofs, PtxAndClocksDifferBetweenThreads) {
  expectNotSafe(R"(unsigned lane; asm("mov.u32 %0, %%laneid;" : "=r"(lane));
                   s[(t + 64 - lane) % 64] = t;)");
  expectNotSafe(R"(unsigned r; asm("brev.b32 %0, %1;" : "=r"(r) : "r"(t));
                   s[(t + r) % 64] = t;)");
  expectNotSafe("s[(t + clock64()) & 63] = t;");
  expectNotSafe("if (t == (clock64() & 63)) out[0] = t;");
}

TEST_F(Proofs, RecursionGoesDeeperThanItIsFollowed) {
  expectNotSafe("if (t == 0) mark(out, 0, n);",
                "__device__ void mark(int *p, unsigned i, unsigned n) {"
                "p[i] = 1; if (i < n) mark(p, i + 1, n); }");
}

TEST_F(Proofs, ABlocksAtomicsRaceWithOtherBlocks) {
  expectNotSafe("atomicAdd_block(out, 1);", "", "4, 64");
}

TEST_F(Proofs, AnIndexMustStayInItsMember) {
  expectNotSafe("__shared__ Pair p; if (t == 0) p.a[n % 64] = 1;",
                "struct Pair { int a[32], b[32]; };");
}

TEST_F(Proofs, AnUnsignedGuardMayWrap) {
  expectNotSafe("if (n <= 64 && t < n - 1) out[t] = 1;", "", "1, 128");
}

} // namespace
} // namespace cudatidy::test
