// 8,000 bytes suit sm_80, but the command also builds for sm_60, whose limit is 4,096.
// flags: -std=c++17 -gencode arch=compute_60,code=sm_60 -gencode arch=compute_80,code=sm_80
// message: the limit is 4,096 on sm_60
#if BUG
struct Taps { float value[2000]; };
#else
struct Taps { float value[1022]; };
#endif  // BUG

__global__ void copyTaps(Taps taps, float* out) { out[threadIdx.x] = taps.value[threadIdx.x]; }  // expect: cuda-kernel-param-size
