// A swizzled address is followed, and every slot is written.
__global__ void stage(const float4* in, float4* out) {
  __shared__ float4 tile[128];
  const unsigned base = __cvta_generic_to_shared(tile);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"((base + threadIdx.x * 16) ^ 16),
               "l"(in + threadIdx.x));
  asm volatile("cp.async.wait_all;");
  __syncthreads();
  out[threadIdx.x] = tile[127 - threadIdx.x];
}

void run(const float4* in, float4* out) { stage<<<1, 128>>>(in, out); }
