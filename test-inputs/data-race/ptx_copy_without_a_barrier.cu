// Each thread waits for its own copy, and then reads another's.
// message: 'tile[
__device__ void copy16(void* shared, const void* global, bool wanted) {
  const unsigned to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  asm volatile(
      "{\n .reg .pred p;\n setp.ne.b32 p, %0, 0;\n"
      " @p cp.async.cg.shared.global.L2::128B [%1], [%2], %3;\n}\n" ::"r"(int{wanted}),
      "r"(to), "l"(global), "n"(16));
}

__global__ void reverse(const float4* in, float4* out) {
  __shared__ float4 tile[64];
  copy16(tile + threadIdx.x, in + threadIdx.x, threadIdx.x < 64);
  asm volatile("cp.async.commit_group;");
  asm volatile("cp.async.wait_group %0;" ::"n"(0));
#if BUG
#else
  __syncthreads();
#endif  // BUG
  if (threadIdx.x < 64) out[threadIdx.x] = tile[63 - threadIdx.x];  // expect: cuda-data-race
}

void run(const float4* in, float4* out) { reverse<<<1, 128>>>(in, out); }
