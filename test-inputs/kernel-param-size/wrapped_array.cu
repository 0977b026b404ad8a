// An array in a struct is passed whole, where a bare array parameter is only a pointer.
// message: 65,544 bytes
typedef double Grid[128][64];
struct Boxed { Grid cells; };

#if BUG
__global__ void row(const __grid_constant__ Boxed box, double* out) {  // expect: cuda-kernel-param-size
  out[threadIdx.x] = box.cells[0][threadIdx.x];
}
#else
__global__ void row(Grid cells, double* out) { out[threadIdx.x] = cells[0][threadIdx.x]; }
#endif  // BUG
