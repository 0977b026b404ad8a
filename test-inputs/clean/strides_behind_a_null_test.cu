// The tensor was dereferenced before it is tested for null, so its strides are never the fallback 0.
struct Tensor {
  float* data;
  long long stride[2];
};

__global__ void number(float* out, long long rowStride, long long columnStride) {
  out[blockIdx.x * rowStride + threadIdx.x * columnStride] = blockIdx.x + threadIdx.x;
}

void numberAll(const Tensor* t, int rows) {
  float* data = t->data;
  number<<<rows, 128>>>(data, t ? t->stride[0] : 0, t ? t->stride[1] : 0);
}
