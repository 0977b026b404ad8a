// The owning class is passed by value with its implicit copy constructor, so two destructors free one buffer.
struct Buffer {
  float* data = nullptr;
  size_t bytes;
  explicit Buffer(size_t size) : bytes(size) { cudaMalloc(&data, bytes); }
  ~Buffer() { cudaFree(data); }  // expect: cuda-allocation-lifetime
};

#if BUG
static void clear(Buffer buffer) {  // expect: cuda-allocation-lifetime
#else
static void clear(const Buffer& buffer) {
#endif  // BUG
  cudaMemset(buffer.data, 0, buffer.bytes);
}

int main() {
  {
    Buffer buffer(4096);
    clear(buffer);  // expect: cuda-allocation-lifetime
  }  // expect: cuda-allocation-lifetime
  return cudaGetLastError() != cudaSuccess;
}
