// A constant pointer is initialised with new.
// message: initialised at run time
#if BUG
__constant__ float* weights = new float[64];  // expect: cuda-dynamic-constant
#else
__constant__ float* weights;
#endif  // BUG

__global__ void weigh(float* x) { x[threadIdx.x] *= weights[threadIdx.x]; }
void upload(float* device) { cudaMemcpyToSymbol(weights, &device, sizeof device); }
