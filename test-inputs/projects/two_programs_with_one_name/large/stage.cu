__global__ void stage(int* data) {
  __shared__ int copy[256];
  copy[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = copy[0];
}

void run(int* data, int threads) { stage<<<1, threads>>>(data); }
