// The float instance fits; the double one, which is only instantiated here, does not.
// message: 'gather<double>'
template <typename T>
struct Lookup { T entry[6000]; };

template <typename T>
__global__ void gather(Lookup<T> lookup, T* out) { out[threadIdx.x] = lookup.entry[threadIdx.x]; }  // expect: cuda-kernel-param-size

template __global__ void gather<float>(Lookup<float>, float*);
#if BUG
template __global__ void gather<double>(Lookup<double>, double*);
#else
template __global__ void gather<short>(Lookup<short>, short*);
#endif  // BUG
