// A plain peer copy is ordered with all work, and an asynchronous one only with its stream.
__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  int *here, *there;
  cudaStream_t stream;
  cudaMalloc(&here, 128);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  fill<<<1, 32, 0, stream>>>(here);
  cudaSetDevice(1);
  cudaMalloc(&there, 128);
#if BUG
  cudaMemcpyPeerAsync(there, 1, here, 0, 128);  // expect: cuda-missing-sync
#else
  cudaMemcpyPeer(there, 1, here, 0, 128);
#endif  // BUG
}
