// Just enough of PyTorch's stable interface, tvm-ffi and DLPack.
#pragma once
#include <cstdint>

extern "C" {
struct DLDevice { int device_type, device_id; };
struct DLTensor {
  void* data;
  DLDevice device;
  int32_t ndim, dtype;
  int64_t *shape, *strides;
  uint64_t byte_offset;
};
void* TVMFFIEnvGetStream(int device_type, int device_id);
}

namespace tvm::ffi {
struct TensorView {
  void* data_ptr() const;
  DLDevice device() const;
  int32_t ndim() const;
  int64_t numel() const;
  int64_t size(int64_t axis) const;
  int64_t stride(int64_t axis) const;
  DLTensor tensor;
};
struct CUDADeviceGuard {
  explicit CUDADeviceGuard(int device);
  ~CUDADeviceGuard();
  int before, target;
};
}  // namespace tvm::ffi

namespace torch::stable {
struct Tensor {
  template <typename T> T* mutable_data_ptr() const;
  int64_t numel() const;
  int64_t size(int64_t axis) const;
  int32_t get_device_index() const;
  void* handle;
};
struct DeviceGuard {
  explicit DeviceGuard(int32_t device);
  ~DeviceGuard();
  void* handle;
};
}  // namespace torch::stable
