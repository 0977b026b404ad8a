#include "frontend/dialect/Prelude.h"

#include <array>

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Prelude = R"cuda(
#pragma clang system_header

// The toolkit's limit on Clang's version is about building with it.
#define __NV_NO_HOST_COMPILER_CHECK 1

#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_defines.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

// Specifiers.cpp gives these attributes their meaning.
#undef __host__
#define __host__ __attribute__((cuda_tidy_host))
#undef __device__
#define __device__ __attribute__((cuda_tidy_device))
#undef __global__
#define __global__ __attribute__((cuda_tidy_global))
#undef __shared__
#define __shared__ __attribute__((cuda_tidy_shared))
#undef __constant__
#define __constant__ __attribute__((cuda_tidy_constant))
#undef __managed__
#define __managed__ __attribute__((cuda_tidy_managed))
#undef __grid_constant__
#define __grid_constant__ __attribute__((cuda_tidy_grid_constant))
// The 0 keeps a lone name from being parsed as a keyword argument.
#undef __launch_bounds__
#define __launch_bounds__(...) \
  __attribute__((cuda_tidy_launch_bounds(0, __VA_ARGS__)))
#undef __cluster_dims__
#define __cluster_dims__(...) \
  __attribute__((annotate("cuda_tidy_cluster_dims", ##__VA_ARGS__)))

// BlockSize.cpp reads this.
#undef __block_size__
#define __block_size__(block, ...) __attribute__((annotate( \
    "cuda_tidy_block_size", ::dim3 block __VA_OPT__(, ::dim3 __VA_ARGS__))))

// The other specifiers only steer code generation.
#undef __location__
#define __location__(name)
#undef __inline_hint__
#define __inline_hint__
#undef __maxnreg__
#define __maxnreg__(count)

// CUDA 12's macro would break the C++ library's `__attribute__((__noinline__))`.
// It is a keyword here.
#undef __noinline__

// These bodies call compiler internals; the declarations are enough.
#define __CUDA_MMA_HPP__
#define __SM_70_RT_HPP__

#include <vector_types.h>
#define __DEVICE_LAUNCH_PARAMETERS_H__
extern "C" {
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
}
const __device__ int warpSize = 32;

// What nvcc has built in. Our lambdas are ordinary ones, so libraries need none
// of their workarounds for nvcc's.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
template <class... A>
static __device__ void __nv_tex_surf_handler(const char *, A...);

#define __CUDA_TIDY_ATOMIC(result, name) \
  template <class T, class... A> \
  static __device__ result __nv_atomic_##name(T *, A...);
#define __CUDA_TIDY_UPDATE(name) \
  __CUDA_TIDY_ATOMIC(void, name) __CUDA_TIDY_ATOMIC(T, fetch_##name)
__CUDA_TIDY_UPDATE(add) __CUDA_TIDY_UPDATE(sub) __CUDA_TIDY_UPDATE(and)
__CUDA_TIDY_UPDATE(or) __CUDA_TIDY_UPDATE(xor) __CUDA_TIDY_UPDATE(min)
__CUDA_TIDY_UPDATE(max)
__CUDA_TIDY_ATOMIC(void, load) __CUDA_TIDY_ATOMIC(T, load_n)
__CUDA_TIDY_ATOMIC(void, store) __CUDA_TIDY_ATOMIC(void, store_n)
__CUDA_TIDY_ATOMIC(void, exchange) __CUDA_TIDY_ATOMIC(T, exchange_n)
__CUDA_TIDY_ATOMIC(bool, compare_exchange)
__CUDA_TIDY_ATOMIC(bool, compare_exchange_n)
__device__ void __nv_atomic_thread_fence(int order, int scope = 4);
#undef __CUDA_TIDY_UPDATE
#undef __CUDA_TIDY_ATOMIC

#include <cuda_runtime.h>

// The function that `<<<...>>>` calls.
extern "C" __attribute__((cuda_tidy_launch)) unsigned
__cudaPushCallConfiguration(dim3, dim3, size_t, struct CUstream_st *);

// The toolkit withdraws these from sm_70 on, and a rule explains why. The narrow
// lane parameter lets a project's own replacements win.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
template <class T> __device__ T __shfl(T, short, int width = 32);
template <class T> __device__ T __shfl_up(T, short, int width = 32);
template <class T> __device__ T __shfl_down(T, short, int width = 32);
template <class T> __device__ T __shfl_xor(T, short, int width = 32);
#endif
)cuda";

constexpr llvm::StringLiteral OpenMp = R"c(
#pragma once
#ifdef __cplusplus
extern "C" {
#endif
typedef struct { void *opaque; } omp_lock_t;
int omp_get_thread_num(void), omp_get_num_threads(void),
    omp_get_max_threads(void), omp_get_num_procs(void), omp_in_parallel(void),
    omp_get_dynamic(void), omp_get_nested(void), omp_get_level(void),
    omp_get_thread_limit(void), omp_test_lock(omp_lock_t *);
void omp_set_num_threads(int), omp_set_dynamic(int), omp_set_nested(int),
    omp_set_max_active_levels(int), omp_init_lock(omp_lock_t *),
    omp_destroy_lock(omp_lock_t *), omp_set_lock(omp_lock_t *),
    omp_unset_lock(omp_lock_t *);
double omp_get_wtime(void), omp_get_wtick(void);
#ifdef __cplusplus
}
#endif
)c";

constexpr auto Headers = std::to_array<BuiltinHeader>({
    {PreludePath, Prelude},
    {"/cuda-tidy-builtin/include/omp.h", OpenMp},
    // Headers that CUDA 13 removed. RemovedNames.cpp has what they declared.
    {"/cuda-tidy-builtin/include/cuda_surface_types.h", ""},
    {"/cuda-tidy-builtin/include/cuda_texture_types.h", ""},
    {"/cuda-tidy-builtin/include/surface_functions.h", ""},
    {"/cuda-tidy-builtin/include/texture_fetch_functions.h", ""},
    {"/cuda-tidy-builtin/include/nvToolsExt.h",
     "#include <nvtx3/nvToolsExt.h>"},
    {"/cuda-tidy-builtin/include/nvToolsExtCuda.h",
     "#include <nvtx3/nvToolsExtCuda.h>"},
    {"/cuda-tidy-builtin/include/nvToolsExtCudaRt.h",
     "#include <nvtx3/nvToolsExtCudaRt.h>"},
});

} // namespace

llvm::ArrayRef<BuiltinHeader> builtinHeaders() { return Headers; }

} // namespace cudatidy
