// A __device__ array is sized by a variable that is not const.
// message: device array 'counts'
#if BUG
int bins = 64;
#else
const int bins = 64;
#endif  // BUG
__device__ int counts[bins];  // expect: cuda-device-vla

__global__ void clear() { counts[threadIdx.x] = 0; }
void run() { clear<<<1, 64>>>(); }
