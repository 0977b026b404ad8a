// A pseudorandom generator makes normal numbers in pairs.
// message: a multiple of 2, but it is 999
#include <curand.h>

int main() {
  float* noise;
  cudaMalloc(&noise, 1000 * sizeof(float));
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
#if BUG
  curandGenerateNormal(generator, noise, 999, 0, 1);  // expect: cuda-library-argument
#else
  curandGenerateNormal(generator, noise, 1000, 0, 1);
#endif  // BUG
  curandDestroyGenerator(generator);
}
