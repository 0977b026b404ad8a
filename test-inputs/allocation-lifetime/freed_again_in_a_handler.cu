// The handler releases a buffer that a virtual destructor has released before the throw.
#include <stdexcept>

struct Stage {
  virtual ~Stage() {}
};

struct Scratch : Stage {
  float *data;
  Scratch() { cudaMalloc(&data, 256); }
  ~Scratch() override { cudaFree(data); }
};

int main() {
  Scratch *scratch = new Scratch;
  float *data = scratch->data;
  try {
    delete static_cast<Stage *>(scratch);
    throw std::runtime_error("no input");
  } catch (const std::exception &) {
#if BUG
    cudaFree(data);  // expect: cuda-allocation-lifetime
#endif  // BUG
    return 1;
  }
}
