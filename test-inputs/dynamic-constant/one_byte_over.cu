// A full bank and one more byte; under -rdc the extern table takes no space here.
// flags: -std=c++17 -arch=sm_90 -rdc=true
// message: 65,537 bytes
extern __constant__ float elsewhere[];
namespace tables {
__constant__ float sine[16384];  // expect: cuda-dynamic-constant
}
#if BUG
static __constant__ bool mirrored;
#else
static __device__ bool mirrored;
#endif  // BUG

__global__ void wave(float* x) { x[threadIdx.x] = mirrored ? elsewhere[0] : tables::sine[threadIdx.x]; }
