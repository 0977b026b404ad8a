// Each GPU has its own copy of the variable, so the copies need no order.
__constant__ float weights[4];

int main() {
  const float given[4] = {1, 2, 3, 4};
  for (int gpu = 0; gpu < 2; ++gpu) {
    cudaSetDevice(gpu);
    cudaMemcpyToSymbol(weights, given, sizeof given);
  }
}
