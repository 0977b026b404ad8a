// atomicExch sets a slot whatever it held, and agrees with a plain store of the same value.
__global__ void anyNegative(const float* x, int* out) {
  __shared__ unsigned found;
  atomicExch(&found, 0);
  __syncthreads();
  if (x[threadIdx.x] < -1) atomicExch(&found, 1);
  else if (x[threadIdx.x] < 0) found = 1;
  __syncthreads();
  if (threadIdx.x == 0) *out = found;
}

void search(const float* x, int* out) { anyNegative<<<1, 128>>>(x, out); }
