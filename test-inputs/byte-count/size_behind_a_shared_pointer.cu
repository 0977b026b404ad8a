// A shared pointer is null, or is not, each time that it is tested.
#include <memory>

struct Storage {
  size_t bytes;
  void* memory;
};
struct Tensor {
  std::shared_ptr<Storage> storage;
  size_t bytes() const { return storage ? storage->bytes : 0; }
  size_t size() const { return storage == nullptr ? 0 : storage->bytes; }
};

void* upload(const Tensor& tensor) {
  void* copy;
#if BUG
  cudaMalloc(&copy, tensor.bytes() / 2);
#else
  cudaMalloc(&copy, tensor.bytes());
#endif  // BUG
  cudaMemset(copy, 0, tensor.size());  // expect: cuda-byte-count
  return copy;
}
