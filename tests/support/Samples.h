// Code for tests of the command, which need a finding and do not mind which.
#pragma once

#include "support/Workspace.h"

#include <gtest/gtest.h>

namespace cudatidy::test {

inline const std::string Correct = "__global__ void fine(int *) {}\n";

/// One line, with an error from cuda-kernel-param-size.
inline std::string faulty(const std::string &Name = "big") {
  return "struct " + Name + "_t { char bytes[40000]; }; __global__ void " +
         Name + "(" + Name + "_t) {}";
}

/// One line, with a warning from cuda-unchecked-error, which is off by default.
inline const std::string Unchecked =
    "void finish() { cudaDeviceSynchronize(); }\n";

/// An error from cuda-memcpy-direction on line 4, which has a fix.
inline const std::string Fixable = R"(void fetch() {
float host[1], *device;
cudaMalloc(&device, 4), cudaMemset(device, 0, 4);
/*😀*/ cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice);
cudaFree(device);
}
)";

/// A gap on line 5, where a call may be a barrier.
inline const std::string WithGap = R"(__device__ float peek(const float *);
__global__ void one(float *v) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = peek(s);
}
)";

/// A test of the real program, in a folder of its own.
class CommandTest : public testing::Test, public Workspace {
protected:
  /// Expects exit 1, and findings at exactly \p Places.
  static void expectErrors(const Outcome &Ran, const Strings &Places) {
    EXPECT_EQ(Ran.Status, 1) << Ran;
    EXPECT_EQ(Ran.places(), Places) << Ran;
  }

  static void expectClean(const Outcome &Ran) {
    EXPECT_EQ(Ran.Status, 0) << Ran;
    EXPECT_EQ(Ran.Out, "");
  }

  /// Expects exit 2, and \p Cause in the message.
  static void expectRefused(const Outcome &Ran, llvm::StringRef Cause) {
    EXPECT_EQ(Ran.Status, 2) << Ran;
    EXPECT_TRUE(Ran.says(Cause)) << Ran << "lacks: " << Cause.str();
  }
};

} // namespace cudatidy::test
