// The block with the last ticket may reset the counter, in a kernel that also loops on an atomic.
__device__ unsigned next, done;

__global__ void drain(int* out, unsigned items) {
  for (unsigned i = atomicAdd(&next, 1); i < items; i = atomicAdd(&next, 1)) out[i] = 1;
  if (atomicInc(&done, gridDim.x) == gridDim.x - 1) done = 0;
}

void run(int* out) { drain<<<8, 1>>>(out, 100); }
