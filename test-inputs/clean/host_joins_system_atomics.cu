// System-wide atomics are meant to run while the host updates the same word.
__global__ void bump(int* counter) { atomicAdd_system(counter, 1); }

int main() {
  int* counter;
  cudaMallocManaged(&counter, sizeof(int));
  *counter = 0;
  bump<<<1, 32>>>(counter);
  int seen;
  do seen = *counter;
  while (!__sync_bool_compare_and_swap(counter, seen, seen + 1));
  cudaDeviceSynchronize();
}
