// The host's formula is out of range, but the kernel replaces it before the second round uses it.
__global__ void gather(int* indices, float* values) {
  for (int round = 0; round < 2; ++round) {
    if (round == 1) values[threadIdx.x] += indices[threadIdx.x] >= 0 ? 0 : values[indices[threadIdx.x]];
    indices[threadIdx.x] = threadIdx.x;
  }
}

void run() {
  int host[128];
  for (int i = 0; i < 128; ++i) host[i] = -1 - i;
  int* indices;
  float* values;
  cudaMalloc(&indices, sizeof(host));
  cudaMalloc(&values, 128 * sizeof(float));
  cudaMemset(values, 0, 128 * sizeof(float));
  cudaMemcpy(indices, host, sizeof(host), cudaMemcpyHostToDevice);
  gather<<<1, 128>>>(indices, values);
  cudaFree(indices);
  cudaFree(values);
}
