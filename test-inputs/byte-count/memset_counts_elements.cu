// The counters are cleared with their number rather than their size in bytes.
// fix: required
class Counters {
 public:
  explicit Counters(int count) : count_(count) { cudaMalloc(&data_, count * sizeof(*data_)); }
  ~Counters() { cudaFree(data_); }
  void clear(cudaStream_t stream) {
#if BUG
    cudaMemsetAsync(data_, 0, count_, stream);  // expect: cuda-byte-count
#else
    cudaMemsetAsync(data_, 0, count_ * sizeof(*data_), stream);
#endif  // BUG
  }

 private:
  unsigned long long* data_ = nullptr;
  int count_;
};

int main(int argc, char**) {
  Counters counters(50 * argc);
  counters.clear(0);  // expect: cuda-byte-count
  return cudaDeviceSynchronize() != cudaSuccess;
}
