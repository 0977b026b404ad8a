// A long double local gains no precision on the device; a folded literal does no harm.
// message: is only a 'double'
__global__ void sum(const double* x, double* out) {
#if BUG
  long double total = 0;  // expect: cuda-type-size-mismatch
#else
  double total = 0;
#endif  // BUG
  for (int i = 0; i < 8; ++i) total += x[i] * (double)0.5L;
  out[threadIdx.x] = total;
}
