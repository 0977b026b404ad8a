// The left halo cell is loaded but the right one, which the last thread reads, is not.
constexpr int kBlock = 64;

__global__ void laplacian(const float* padded, float* out) {
  __shared__ float tile[kBlock + 2];
  const int t = threadIdx.x, i = blockIdx.x * kBlock + t;
  tile[t + 1] = padded[i + 1];
  if (t == 0) tile[0] = padded[i];
#if BUG
#else
  if (t == kBlock - 1) tile[kBlock + 1] = padded[i + 2];
#endif  // BUG
  __syncthreads();
  out[i] = tile[t] - 2 * tile[t + 1] + tile[t + 2];  // expect: cuda-uninitialized-shared | cuda-shared-size-mismatch
}

void run(const float* padded, float* out) { laplacian<<<10, kBlock>>>(padded, out); }
