// The kernel reaches the host call through an override of a class that it constructs.
float hostArea(float side);

struct Shape { __host__ __device__ virtual float area() const = 0; };
struct Square : Shape {
#if BUG
  __host__ __device__ float area() const override { return hostArea(2); }  // expect: cuda-host-call-on-device
#else
  __host__ __device__ float area() const override { return 4; }
#endif  // BUG
};

__device__ float measure(const Shape& shape) { return shape.area(); }
__global__ void areas(float* x) { x[threadIdx.x] = measure(Square()); }
