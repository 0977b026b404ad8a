#include "frontend/command/Libraries.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy {
namespace {

constexpr auto Libraries = std::to_array<Library>({
    {"torch/ ATen/ c10/ THC/",
     "PyTorch, which is looked for in LIBTORCH and the Python environment",
     "libtorch", "libtorch-dev", "TORCH_ AT_ C10_ CAFFE2_ THC"},
    {"Python.h", "Python", "python", "python3-dev", "PY Py"},
    {"pybind11/", "pybind11", "pybind11", "pybind11-dev", "PY Py"},
    {"nv/target", "CCCL, pip's nvidia-cuda-cccl", "cuda-cccl", "",
     "NV_IF NV_IS NV_PROVIDES"},
    {"cublas", "cuBLAS", "libcublas-dev", "", "CUBLAS"},
    {"curand", "cuRAND", "libcurand-dev", "", "CURAND"},
    {"cufft", "cuFFT", "libcufft-dev", "", "CUFFT"},
    {"cusparse.h cusparse_v2.h", "cuSPARSE", "libcusparse-dev", "", "CUSPARSE"},
    {"cusolver", "cuSOLVER", "libcusolver-dev", "", "CUSOLVER"},
    {"npp", "NPP", "libnpp-dev", "", "NPP"},
    {"nvjpeg", "nvJPEG", "libnvjpeg-dev", "", "NVJPEG"},
    {"nvrtc.h", "NVRTC", "cuda-nvrtc-dev", "", "NVRTC"},
    {"nvtx3/ nvToolsExt", "NVTX", "cuda-nvtx-dev", "", "NVTX"},
    {"nvml.h", "NVML", "cuda-nvml-dev", "", "NVML"},
    {"nvshmem", "NVSHMEM", "libnvshmem-dev", "", "NVSHMEM"},
    {"nvgraph.h", "nvGRAPH, which CUDA 11 dropped", "", "", "NVGRAPH"},
    {"cuda_profiler_api.h cudaProfiler.h", "the CUDA toolkit",
     "cuda-profiler-api", "", "CUDA_"},
    {"cudnn.h", "cuDNN", "libcudnn-dev", "", "CUDNN"},
    {"nccl.h", "NCCL", "nccl", "", "NCCL"},
    {"NvInfer", "TensorRT", "", "", "NV_TENSORRT"},
    {"cutlass/ cute/", "CUTLASS", "cutlass", "", "CUTLASS CUTE"},
    {"helper_cuda helper_functions.h helper_math.h helper_timer.h "
     "helper_string.h helper_image.h helper_gl.h",
     "the Common folder of NVIDIA's cuda-samples", "", "",
     "MIN MAX EXIT_WAIVED checkCuda getLastCuda"},
    {"cutil.h cutil_inline.h cutil_math.h",
     "the SDK of CUDA 4, whose successor is the Common folder of cuda-samples",
     "", "", "CUDA_SAFE CUT_ cutil MIN MAX"},
    {"hip/ hipcub/ rocprim/ rocwmma/", "AMD's ROCm", "", "", "HIP ROC"},
    {"mpi.h mpi-ext.h", "MPI", "openmpi", "libopenmpi-dev",
     "MPI OMPI OPEN_MPI"},
    {"omp.h", "OpenMP", "llvm-openmp", "libomp-dev", "KMP_"},
    {"CL/", "OpenCL", "clhpp", "opencl-headers", "CL_"},
    {"boost/", "Boost", "libboost-headers", "libboost-dev", "BOOST_"},
    {"Eigen/", "Eigen", "eigen", "libeigen3-dev", "EIGEN_"},
    {"opencv2/", "OpenCV", "libopencv", "libopencv-dev", "CV_ OPENCV HAVE_"},
    {"GL/freeglut GL/glut", "GLUT", "freeglut", "libglut-dev", "GL FREEGLUT"},
    {"GL/glew.h", "GLEW", "glew", "libglew-dev", "GL"},
    {"GL/gl.h", "OpenGL", "libgl-devel", "libgl-dev", "GL"},
    {"gtest/", "GoogleTest", "gtest", "libgtest-dev", "GTEST TEST TYPED_ INST"},
    {"fst/", "OpenFst", "openfst", "libfst-dev", "FST_"},
});

bool startsWithAny(StringRef Text, StringRef Starts) {
  return any_of(split(Starts, ' '),
                [&](StringRef Start) { return Text.starts_with(Start); });
}

} // namespace

bool Library::mayDefine(StringRef Macro) const {
  return startsWithAny(Macro, Macros);
}

const Library *libraryOf(StringRef Header) {
  for (const Library &L : Libraries)
    if (startsWithAny(Header, L.Headers))
      return &L;
  return nullptr;
}

} // namespace cudatidy
