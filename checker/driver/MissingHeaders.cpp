#include "driver/MissingHeaders.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy {
namespace {

struct Provider {
  StringRef Prefixes; ///< Of the headers' names, separated by spaces.
  StringRef Library;
  StringRef Conda, Debian;
};

constexpr auto Providers = std::to_array<Provider>({
    {"torch/ ATen/ c10/",
     "PyTorch, which is looked for in LIBTORCH and the Python environment",
     "libtorch", "libtorch-dev"},
    {"Python.h", "Python", "python", "python3-dev"},
    {"pybind11/", "pybind11", "pybind11", "pybind11-dev"},
    {"cublas", "cuBLAS", "libcublas-dev", ""},
    {"curand", "cuRAND", "libcurand-dev", ""},
    {"cufft", "cuFFT", "libcufft-dev", ""},
    {"cusparse.h cusparse_v2.h", "cuSPARSE", "libcusparse-dev", ""},
    {"cusolver", "cuSOLVER", "libcusolver-dev", ""},
    {"npp", "NPP", "libnpp-dev", ""},
    {"nvjpeg", "nvJPEG", "libnvjpeg-dev", ""},
    {"nvrtc.h", "NVRTC", "cuda-nvrtc-dev", ""},
    {"nvtx3/ nvToolsExt", "NVTX", "cuda-nvtx-dev", ""},
    {"nvml.h", "NVML", "cuda-nvml-dev", ""},
    {"cuda_profiler_api.h cudaProfiler.h", "the CUDA toolkit",
     "cuda-profiler-api", ""},
    {"cudnn.h", "cuDNN", "libcudnn-dev", ""},
    {"nccl.h", "NCCL", "nccl", ""},
    {"cutlass/ cute/", "CUTLASS", "cutlass", ""},
    {"helper_cuda.h helper_functions.h helper_math.h helper_timer.h",
     "the Common folder of NVIDIA's cuda-samples", "", ""},
    {"mpi.h", "MPI", "openmpi", "libopenmpi-dev"},
    {"omp.h", "OpenMP", "llvm-openmp", "libomp-dev"},
    {"boost/", "Boost", "libboost-headers", "libboost-dev"},
    {"Eigen/", "Eigen", "eigen", "libeigen3-dev"},
    {"opencv2/", "OpenCV", "libopencv", "libopencv-dev"},
    {"GL/freeglut GL/glut", "GLUT", "freeglut", "libglut-dev"},
    {"GL/gl.h", "OpenGL", "libgl-devel", "libgl-dev"},
    {"gtest/", "GoogleTest", "gtest", "libgtest-dev"},
    {"fst/", "OpenFst", "openfst", "libfst-dev"},
});

} // namespace

std::string describeMissing(StringRef Name) {
  const std::string Text = ("the header '" + Name + "' was not found").str();
  for (const Provider &P : Providers) {
    if (none_of(split(P.Prefixes, ' '),
                [&](StringRef Start) { return Name.starts_with(Start); }))
      continue;
    std::string Packages;
    if (!P.Conda.empty())
      Packages = formatv(" (conda-forge's {0}{1}{2})", P.Conda,
                         P.Debian.empty() ? "" : ", Debian's ", P.Debian);
    return formatv("{0}; it comes with {1}{2}", Text, P.Library, Packages);
  }
  return Text + "; name its folder under IncludeFolders in .cuda-tidy";
}

} // namespace cudatidy
