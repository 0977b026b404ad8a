// A shared template may call host code in an instance that only the host uses.
struct OnHost { int next() const { return 1; } };
struct OnBoth { __host__ __device__ int next() const { return 2; } };

template <typename Source>
__host__ __device__ int draw(Source source) { return source.next(); }  // expect: cuda-host-call-on-device

#if BUG
__global__ void fill(int* x) { x[threadIdx.x] = draw(OnHost{}); }
#else
__global__ void fill(int* x) { x[threadIdx.x] = draw(OnBoth{}); }
#endif  // BUG
int onHost() { return draw(OnHost{}); }
