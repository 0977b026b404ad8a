// A kernel reads a long double member, which the host stores in another format.
// message: 'mass' shares 'long double'
struct Body {
#if BUG
  long double mass;  // expect: cuda-type-size-mismatch
#else
  double mass;
#endif  // BUG
  int id;
};

__global__ void masses(const Body* bodies, double* out) { out[threadIdx.x] = bodies[threadIdx.x].mass; }
long double total(const Body* bodies) { return (long double)bodies[0].mass + bodies[1].mass; }
