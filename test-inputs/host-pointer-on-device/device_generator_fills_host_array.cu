// Only a generator that is made for the host fills host memory.
#include <curand.h>

int main() {
  float numbers[64];
  curandGenerator_t generator;
#if BUG
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
#else
  curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT);
#endif  // BUG
  curandGenerateUniform(generator, numbers, 64);  // expect: cuda-host-pointer-on-device
}
