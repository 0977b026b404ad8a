// One thread a block updates the total with plain accesses, under a lock made of atomics and fences.
__device__ int lock;
__device__ volatile double total;

__global__ void addBlocks() {
  if (threadIdx.x != 0) return;
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  total = total + blockIdx.x;
  __threadfence();
  atomicExch(&lock, 0);
}

int main() {
  addBlocks<<<8, 32>>>();
  return cudaDeviceSynchronize() != cudaSuccess;
}
