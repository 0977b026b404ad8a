// A device helper is handed a pointer into a __constant__ struct and writes through it.
struct Settings {
  float gain[4];
};
__constant__ Settings settings;

__device__ void clampInPlace(float* value) {
  if (*value < 1.f) *value = 1.f;  // expect: cuda-dynamic-constant
}

__global__ void amplify(float* out) {
#if BUG
  float* gain = &settings.gain[threadIdx.x];  // expect: cuda-dynamic-constant
#else
  float copy = settings.gain[threadIdx.x];
  float* gain = &copy;
#endif  // BUG
  clampInPlace(gain);  // expect: cuda-dynamic-constant
  out[threadIdx.x] = *gain;
}

int main() {
  float* out;
  cudaMalloc(&out, 4 * sizeof(float));
  amplify<<<1, 4>>>(out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
