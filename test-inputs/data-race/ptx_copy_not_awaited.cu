// A barrier does not wait for copies that are under way.
__global__ void stage(const float4* in, float4* out) {
  __shared__ float4 tile[128];
  const unsigned base = __cvta_generic_to_shared(tile);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(base + threadIdx.x * 16),
               "l"(in + threadIdx.x));
#if BUG
#else
  asm volatile("cp.async.wait_all;");
#endif  // BUG
  __syncthreads();
  out[threadIdx.x] = tile[127 - threadIdx.x];  // expect: cuda-data-race
}

void run(const float4* in, float4* out) { stage<<<1, 128>>>(in, out); }
