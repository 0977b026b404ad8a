// A bump allocator hands out doubles straight after 101 flag bytes.
struct Arena {
  char* base = nullptr;
  size_t used = 0;
  template <typename T>
  T* take(size_t count) {
#if BUG
#else
    used = (used + alignof(T) - 1) / alignof(T) * alignof(T);
#endif  // BUG
    T* p = reinterpret_cast<T*>(base + used);  // expect: cuda-misaligned-cast
    used += count * sizeof(T);
    return p;
  }
};

__global__ void reset(bool* alive, double* mass, int n) {
  int i = threadIdx.x;
  if (i >= n) return;
  alive[i] = true;
  mass[i] = 1.0;  // expect: cuda-misaligned-cast
}

int main() {
  Arena arena;
  cudaMalloc(&arena.base, 4096);
  bool* alive = arena.take<bool>(101);
  double* mass = arena.take<double>(101);  // expect: cuda-misaligned-cast
  reset<<<1, 128>>>(alive, mass, 101);  // expect: cuda-misaligned-cast
  return cudaDeviceSynchronize() != cudaSuccess;
}
