#if BUG
extern "C" __global__ void fill(float* out, double value);
#else
extern "C" __global__ void fill(float* out, float value);
#endif  // BUG

void ones(float* out) { fill<<<1, 32>>>(out, 1); }
