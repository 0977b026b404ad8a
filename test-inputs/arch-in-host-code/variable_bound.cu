// The bound of a device array depends on the target.
// message: device variable 'slots'
#if __CUDA_ARCH__ >= 800
 #define SLOTS 64
#else
 #define SLOTS 32
#endif
#if BUG
__device__ int slots[SLOTS];  // expect: cuda-arch-in-host-code
#else
__device__ int slots[64];
#endif  // BUG

__global__ void clear() { slots[threadIdx.x] = SLOTS; }
void run() { clear<<<1, 32>>>(); }
