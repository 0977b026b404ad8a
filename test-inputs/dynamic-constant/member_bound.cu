// The run-time bound is on a member of the constant's struct.
// message: run-time bound 'order'
#if BUG
int order = 4;
#else
constexpr int order = 4;
#endif  // BUG
struct Polynomial { float coefficient[order]; };  // expect: cuda-dynamic-constant
__constant__ Polynomial polynomial;

__global__ void leading(float* x) { x[threadIdx.x] = polynomial.coefficient[0]; }
