// A warp loads a matrix fragment from a shared tile that other warps are still filling.
#include <mma.h>
using namespace nvcuda;

__global__ void square(const half* in, float* out) {
  __shared__ __align__(32) half tile[256];
  tile[threadIdx.x] = in[threadIdx.x];  // expect: cuda-data-race
#if BUG
  __syncwarp();
#else
  __syncthreads();
#endif  // BUG
  if (threadIdx.x >= 32) return;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(c, 0.f);
  wmma::load_matrix_sync(a, tile, 16);  // expect: cuda-data-race
  wmma::load_matrix_sync(b, tile, 16);  // expect: cuda-data-race
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(out, c, 16, wmma::mem_row_major);
}

int main() {
  half* in;
  cudaMalloc(&in, 256 * sizeof(half));
  float* out;
  cudaMalloc(&out, 256 * sizeof(float));
  cudaMemset(in, 0, 256 * sizeof(half));
  square<<<1, 256>>>(in, out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
