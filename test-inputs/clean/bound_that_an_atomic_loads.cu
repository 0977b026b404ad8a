// gap: protocol
// Adding 0 gives every thread the same bound, so all come to the barrier.
__global__ void drain(int* count, int* head, int* out) {
  __shared__ int next;
  const int total = atomicAdd(count, 0);
  if (threadIdx.x == 0) next = atomicAdd(head, 1);
  __syncthreads();
  if (next < total) {
    out[next * 64 + threadIdx.x] = 1;
    __syncthreads();
    out[next * 64 + threadIdx.x] += 1;
  }
}

void run(int* count, int* head, int* out) { drain<<<4, 64>>>(count, head, out); }
