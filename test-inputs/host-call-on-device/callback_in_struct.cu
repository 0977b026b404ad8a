// A host function's address travels to the kernel in a member of a struct.
// gap: indirect-call
using Unary = float (*)(float);

struct Job {
  float* data;
  Unary transform;
};

float squareOnHost(float x) { return x * x; }
__device__ float square(float x) { return x * x; }
__device__ Unary squareOnDevice = square;

__global__ void run(Job job) { job.data[threadIdx.x] = job.transform(threadIdx.x); }  // expect: cuda-host-call-on-device

int main() {
  Job job;
  cudaMalloc(&job.data, 32 * sizeof(float));
#if BUG
  job.transform = squareOnHost;  // expect: cuda-host-call-on-device
#else
  cudaMemcpyFromSymbol(&job.transform, squareOnDevice, sizeof(Unary));
#endif  // BUG
  run<<<1, 32>>>(job);  // expect: cuda-host-call-on-device
  return cudaDeviceSynchronize() != cudaSuccess;
}
