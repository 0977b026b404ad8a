// The host constructs a polymorphic object in managed memory and the kernel calls it.
#include <new>

struct Shape {
  __host__ __device__ virtual float area() const = 0;
};
struct Square : Shape {
  float side = 2;
  __host__ __device__ float area() const override { return side * side; }
};

__global__ void construct(Square* at) { new (at) Square; }
__global__ void measure(const Shape* shape, float* out) { *out = shape->area(); }  // expect: cuda-virtual-across-boundary

int main() {
  Square* square;
  cudaMallocManaged(&square, sizeof(Square));
#if BUG
  new (square) Square;  // expect: cuda-virtual-across-boundary
#else
  construct<<<1, 1>>>(square);
#endif  // BUG
  float* out;
  cudaMalloc(&out, sizeof(float));
  measure<<<1, 1>>>(square, out);  // expect: cuda-virtual-across-boundary
  return cudaDeviceSynchronize() != cudaSuccess;
}
