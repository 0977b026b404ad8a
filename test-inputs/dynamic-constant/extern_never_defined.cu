// Without -rdc, an extern constant that this file neither defines nor fills stays zero.
// message: without -rdc
extern __constant__ float gain[2];  // expect: cuda-dynamic-constant
#if BUG
#else
__constant__ float gain[2] = {1, 2};
#endif  // BUG

__global__ void amplify(float* x) { x[threadIdx.x] *= gain[1]; }
