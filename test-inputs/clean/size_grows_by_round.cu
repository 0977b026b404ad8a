// Each round allocates what it then copies, however the size grows.
#include <cstdlib>

static const size_t sizes[] = {64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

void sweep() {
  for (int round = 0; round < 100; ++round) {
    const size_t bytes = sizes[round / 10];
    char* host = static_cast<char*>(calloc(bytes, 1));
    char* device;
    cudaMalloc(&device, bytes);
    cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice);
    cudaFree(device);
    free(host);
  }
}
