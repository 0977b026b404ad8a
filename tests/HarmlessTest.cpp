// Puts each construct of test-inputs/harmless/ beside several faults. The
// finding must stay, or else a gap must say that it may be hidden.
#include "support/Paths.h"
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

class Harmless : public CommandTest {
protected:
  /// \p Code defines a construct's namespace from `__VA_ARGS__`, and has a
  /// fault of \p Rule if `BUG` is 1.
  void check(const std::string &List, const std::string &Rule,
             std::string Code) const {
    llvm::replace(Code, '\n', ' ');
    const std::string Source =
        "#define BLUNTING HARMLESS\n#define HARMLESS(name, ...) "
        "namespace with_##name { " +
        Code + " }\n" + readFile(sourcePath("test-inputs/harmless/" + List));
    write("a.cu", Source);
    auto Run = [&](const char *Bug) {
      return tidy(
          {"--show-gaps", "a.cu", "--", "-std=c++17", "-arch=sm_90", Bug});
    };
    const Outcome Twin = Run("-DBUG=0");
    EXPECT_TRUE(Twin.Status == 0 && Twin.findings().empty()) << Twin;
    expectNoneHidden(Source, Rule, Run("-DBUG=1"));
  }

  void inKernel(const std::string &Rule, const std::string &Body) const {
    check("kernel.h", Rule, R"(
      __global__ void k(int *in, int *out, int *c, int n) {
        __shared__ int s[128], other[128];
        const int t = threadIdx.x;
        int v = 0;)" + Body + R"(
      }
      void run(int n) {
        int *in, *out, *c;
        cudaMalloc(&in, 4096), cudaMalloc(&out, 512), cudaMalloc(&c, 4096);
        cudaMemset(in, 0, 4096), cudaMemset(out, 0, 512), cudaMemset(c, 0, 4096);
        k<<<1, 128>>>(in, out, c, n);
        cudaFree(in), cudaFree(out), cudaFree(c);
      })");
  }

  void onHost(const std::string &Rule, const std::string &Before,
              const std::string &After) const {
    check("host.h", Rule,
          R"(
      __global__ void fill(int *p) { p[threadIdx.x] = 1; }
      void run(int n, const char *text, int *spare) {
        int *p;)" +
              Before + "{ __VA_ARGS__; }" + After + "}");
  }

private:
  static void expectNoneHidden(llvm::StringRef Source, const std::string &Rule,
                               const Outcome &Ran) {
    ASSERT_LE(Ran.Status, 1) << Ran;
    std::set<unsigned> Found;
    std::set<unsigned> Gaps;
    for (const Printed &F : Ran.findings())
      if (F.Rule == Rule)
        Found.insert(F.Line);
    for (const Printed &Left : Ran.gaps())
      Gaps.insert(Left.Line);
    unsigned Number = 0;
    for (const llvm::StringRef Line : llvm::split(Source, '\n')) {
      ++Number;
      const bool Blunts = Line.starts_with("BLUNTING(");
      if (Blunts || Line.starts_with("HARMLESS("))
        EXPECT_TRUE(Found.contains(Number) || (Blunts && Gaps.contains(Number)))
            << Rule << " is hidden by " << Line.str();
    }
    EXPECT_GT(Found.size(), 24U);
  }
};

TEST_F(Harmless, BesideASharedRace) {
  inKernel("cuda-data-race", "s[t] = in[t]; __VA_ARGS__; "
                             "if (!BUG) __syncthreads(); "
                             "out[t] = v + s[127 - t];");
}

TEST_F(Harmless, AfterAGlobalRace) {
  inKernel("cuda-data-race",
           "out[t / (1 + BUG)] = t; __VA_ARGS__; c[512 + t] = v;");
}

TEST_F(Harmless, BeforeAnOverrun) {
  inKernel("cuda-out-of-bounds", "__VA_ARGS__; out[t + BUG] = v;");
}

TEST_F(Harmless, BeforeADivergentBarrier) {
  inKernel("cuda-barrier-divergence", "s[t] = in[t]; __VA_ARGS__; "
                                      "if (!BUG || t < 48) __syncthreads(); "
                                      "out[t] = v + s[t];");
}

TEST_F(Harmless, BeforeALaunchThatOverruns) {
  onHost("cuda-out-of-bounds", "cudaMalloc(&p, 512);",
         "fill<<<1, 128 + BUG>>>(p); cudaFree(p);");
}

TEST_F(Harmless, BetweenTwoReleases) {
  onHost("cuda-allocation-lifetime", "cudaMalloc(&p, 512); cudaFree(p);",
         "if (BUG) cudaFree(p);");
}

TEST_F(Harmless, WhereAWaitIsMissing) {
  onHost("cuda-missing-sync",
         "cudaMallocManaged(&p, 512); fill<<<1, 128>>>(p);",
         "if (!BUG) cudaDeviceSynchronize(); verbose = p[0]; cudaFree(p);");
}

TEST_F(Harmless, OnTheWayFromAnAllocationToALaunch) {
  check("routes.h", "cuda-out-of-bounds", R"(
    constexpr int T = 128 + BUG;
    __global__ void fill(int *p) { p[threadIdx.x] = 1; }
    int *allocate(int count = 128) {
      int *p;
      cudaMalloc(&p, count * sizeof(int));
      return p;
    }
    __VA_ARGS__)");
}

} // namespace
} // namespace cudatidy::test
