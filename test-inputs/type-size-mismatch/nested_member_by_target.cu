// An array in a nested struct is sized for the target, so the host sees another size.
// message: 'weight' is 16 bytes at offset 0 on the host and 32 bytes at offset 0 on sm_90
#if BUG
 #if __CUDA_ARCH__ >= 800
  #define LANES 8
 #else
  #define LANES 4
 #endif
#else
 #define LANES 8
#endif  // BUG
struct Filter { float weight[LANES]; };  // expect: cuda-type-size-mismatch
struct Settings { Filter filter; float bias; };
__constant__ Settings settings;

// Differs between the passes, but stays on the device.
struct Scratch {
#ifdef __CUDA_ARCH__
  float extra;
#endif
  float value;
};

__global__ void apply(float* x) {
  Scratch scratch;
  scratch.value = settings.bias;
  x[threadIdx.x] = scratch.value;
}
