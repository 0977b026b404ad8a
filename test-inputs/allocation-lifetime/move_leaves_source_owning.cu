// The move constructor copies the pinned pointer without clearing it in the source.
#include <utility>

class Pinned {
 public:
  explicit Pinned(size_t bytes) { cudaHostAlloc(&data_, bytes, cudaHostAllocDefault); }
#if BUG
  Pinned(Pinned&& other) noexcept : data_(other.data_) {}  // expect: cuda-allocation-lifetime
#else
  Pinned(Pinned&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
#endif  // BUG
  ~Pinned() {
    if (data_) cudaFreeHost(data_);  // expect: cuda-allocation-lifetime
  }

 private:
  void* data_ = nullptr;
};

int main() {
  {
    Pinned first(1024);
    Pinned second(std::move(first));  // expect: cuda-allocation-lifetime
  }  // expect: cuda-allocation-lifetime
  return cudaGetLastError() != cudaSuccess;
}
