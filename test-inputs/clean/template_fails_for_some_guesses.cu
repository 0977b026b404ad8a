// A fault that only some guessed arguments show is not reported.
// gap: no-instance
template <int Pitch>
__global__ void pad(float* x) {
  constexpr int Rows = 8;
  __shared__ float tile[Rows * Pitch];
  for (int i = threadIdx.x; i < Rows; i += blockDim.x) tile[i * Pitch + 100] = x[i];
  __syncthreads();
  if (threadIdx.x == 0) x[0] = tile[100];
}
