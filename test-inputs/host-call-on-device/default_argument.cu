// A default argument calls a function that is not constexpr, so the flag does not help.
// flags: -std=c++17 -arch=sm_90 --expt-relaxed-constexpr
#if BUG
inline float defaultGain() { return 2; }
#else
constexpr float defaultGain() { return 2; }
#endif  // BUG
__host__ __device__ inline float amplify(float x, float gain = defaultGain()) { return x * gain; }  // expect: cuda-host-call-on-device

__global__ void louder(float* x) { x[threadIdx.x] = amplify(x[threadIdx.x]); }
