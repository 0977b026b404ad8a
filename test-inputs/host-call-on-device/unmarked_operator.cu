// A class's subscript operator has no specifier.
// message: 'Row::operator[]'
struct Row {
  float* data;
#if BUG
#else
  __host__ __device__
#endif  // BUG
  float& operator[](int i) const { return data[i]; }
};

__global__ void clear(Row row) { row[threadIdx.x] = 0; }  // expect: cuda-host-call-on-device
