// The second step reads what the first one wrote.
__global__ void relax(float* out, int steps) {
  __shared__ float first[64], second[64];
  float *from = first, *to = second;
  from[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    to[threadIdx.x] = from[63 - threadIdx.x];  // expect: cuda-data-race
#if BUG
#else
    __syncthreads();
#endif  // BUG
    float* spare = from;
    from = to;
    to = spare;
  }
  out[threadIdx.x] = from[threadIdx.x];
}

void run(float* out) { relax<<<1, 64>>>(out, 7); }
