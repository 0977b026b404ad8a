// The CUDA headers that NVIDIA's wheels put into a Python environment.
#include "support/Paths.h"
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

const std::string Vendor = "env/lib/python3.12/site-packages/nvidia/";

/// Lays out the real toolkit's headers as the wheels do.
class Wheels : public CommandTest {
protected:
  void SetUp() override {
    write("a.cu", "#include <cuda_fp16.h>\n#include <library.h>\n" + faulty());
    write(Vendor + "library/include/library.h", "");
  }

  void installRuntime(const std::string &Wheel) const {
    write(Vendor + Wheel + "/__init__.py", "");
    const Outcome Ran =
        run({"cp", "-rs", cudaHeaders(), Vendor + Wheel + "/include"});
    ASSERT_EQ(Ran.Status, 0) << Ran;
  }

  void move(const std::string &From, const std::string &Wheel) const {
    write(Vendor + Wheel + "/include/__init__.py", "");
    const Outcome Ran = run({"mv", From, Wheel + "/include"}, Vendor);
    ASSERT_EQ(Ran.Status, 0) << Ran;
  }

  /// Runs a copy of the program that is installed in the environment.
  [[nodiscard]] Outcome installed() const {
    EXPECT_EQ(
        run({"cmake", "--install", buildPath(""), "--prefix", path("env")})
            .Status,
        0);
    return run({"env", "CUDA_TIDY_IGNORE_INSTALLED_CUDA=1", "env/bin/cuda-tidy",
                "a.cu"});
  }
};

TEST_F(Wheels, ThoseOfCuda12EachHaveAFolder) {
  installRuntime("cuda_runtime");
  move("cuda_runtime/include/crt", "cuda_nvcc");
  move("cuda_runtime/include/nv", "cuda_cccl");
  write(Vendor + "cu13/include/library.h", "#error of another version\n");
  expectErrors(installed(), {"a.cu:3"});
}

TEST_F(Wheels, ThoseOfCuda13ShareOne) {
  installRuntime("cu13");
  write(Vendor + "cuda_cccl/include/library.h", "#error of another version\n");
  expectErrors(tidy({"--cuda-path=env", "a.cu"}), {"a.cu:3"});
}

TEST_F(Wheels, ThoseThatAreMissingAreNamed) {
  write(Vendor + "cuda_runtime/include/cuda_runtime_api.h",
        "#define CUDART_VERSION 12080\n");
  expectRefused(installed(), "pip install 'nvidia-cuda-nvcc-cu12==12.8.*' "
                             "'nvidia-cuda-cccl-cu12==12.8.*'");
  write(Vendor + "cu13/include/cuda_runtime_api.h",
        "#define CUDART_VERSION 13000\n");
  expectRefused(installed(), "pip install 'nvidia-cuda-crt==13.0.*' "
                             "'nvidia-cuda-cccl==13.0.*'");
}

} // namespace
} // namespace cudatidy::test
