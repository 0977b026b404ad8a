// message: is 'float' here and 'double' in its caller
extern "C" __global__ void fill(float* out, float value) { out[threadIdx.x] = value; }  // expect: cuda-type-size-mismatch
