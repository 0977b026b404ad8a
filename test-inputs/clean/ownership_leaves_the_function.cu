// Each allocation outlives its function in a result, a container or a cache, and is freed later.
#include <memory>
#include <vector>

static std::shared_ptr<void> shared(size_t bytes) {
  void* p = nullptr;
  cudaMalloc(&p, bytes);
  return std::shared_ptr<void>(p, cudaFree);
}

static void append(std::vector<void*>& pool) {
  void* p = nullptr;
  cudaMalloc(&p, 256);
  pool.push_back(p);
}

static void* workspace(size_t bytes) {
  static void* cached = nullptr;
  static size_t capacity = 0;
  if (bytes > capacity) {
    cudaFree(cached);
    cudaMalloc(&cached, capacity = bytes);
  }
  return cached;
}

int main() {
  const auto first = shared(64), second = first;
  cudaMemset(second.get(), 0, 64);
  std::vector<void*> pool;
  for (int i = 1; i <= 3; ++i) {
    append(pool);
    cudaMemset(workspace(i * 100), 0, i * 100);
  }
  for (void* p : pool) cudaFree(p);
  return cudaDeviceSynchronize() != cudaSuccess;
}
