// The owning class's subscript operator reads its stream-ordered device buffer on the host.
template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t n) {
    cudaMallocAsync(&data_, n * sizeof(T), 0);
    cudaMemset(data_, 0, n * sizeof(T));
  }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFreeAsync(data_, 0); }
  T operator[](size_t i) const {
#if BUG
    return data_[i];  // expect: cuda-device-pointer-on-host
#else
    T value;
    cudaMemcpy(&value, data_ + i, sizeof(T), cudaMemcpyDeviceToHost);
    return value;
#endif  // BUG
  }

 private:
  T* data_ = nullptr;
};

int main() {
  DeviceArray<int> counts(10);
  return counts[3];  // expect: cuda-device-pointer-on-host
}
