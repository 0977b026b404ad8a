// A scalar on the stack is sent to device memory as a host-to-host copy.
// fix: required
struct Solver {
  double* tolerance = nullptr;
  Solver() { cudaMalloc(&tolerance, sizeof(double)); }
  ~Solver() { cudaFree(tolerance); }
  void setTolerance(double value) {
#if BUG
    cudaMemcpy(tolerance, &value, sizeof value, cudaMemcpyHostToHost);  // expect: cuda-memcpy-direction
#else
    cudaMemcpy(tolerance, &value, sizeof value, cudaMemcpyDefault);
#endif  // BUG
  }
};

int main() {
  Solver solver;
  solver.setTolerance(1e-6);  // expect: cuda-memcpy-direction
  return cudaDeviceSynchronize() != cudaSuccess;
}
