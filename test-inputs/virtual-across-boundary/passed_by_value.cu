// A polymorphic object is passed to the kernel by value and called through a base reference.
struct Activation {
  __host__ __device__ virtual float apply(float x) const { return x; }
};
struct Leaky : Activation {
  float slope;
  __host__ __device__ explicit Leaky(float s) : slope(s) {}
  __host__ __device__ float apply(float x) const override { return x > 0 ? x : slope * x; }
};

__device__ __noinline__ float run(const Activation& f, float x) { return f.apply(x); }  // expect: cuda-virtual-across-boundary

#if BUG
__global__ void activate(float* x, Leaky f) {  // expect: cuda-virtual-across-boundary
#else
__global__ void activate(float* x, float slope) {
  Leaky f(slope);
#endif  // BUG
  x[threadIdx.x] = run(f, x[threadIdx.x]);  // expect: cuda-virtual-across-boundary
}

void leaky(float* x) {
#if BUG
  activate<<<1, 64>>>(x, Leaky(0.1f));  // expect: cuda-virtual-across-boundary
#else
  activate<<<1, 64>>>(x, 0.1f);
#endif  // BUG
}
