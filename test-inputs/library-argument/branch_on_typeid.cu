// Only the branch for the template's own type runs.
#include <curand.h>
#include <typeinfo>

template <typename Real>
void draw(curandGenerator_t generator) {
  Real* x;
  cudaMalloc(&x, 100 * sizeof(Real));
#if BUG
  if (typeid(Real) != typeid(double))
#else
  if (typeid(Real) == typeid(double))
#endif  // BUG
    curandGenerateUniformDouble(generator, (double*)x, 100);  // expect: cuda-library-argument
  else
    curandGenerateUniform(generator, (float*)x, 100);
  cudaFree(x);
}

template void draw<float>(curandGenerator_t);
