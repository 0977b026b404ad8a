// MSVC gives the second empty base a byte, which moves the members.
// message: several empty bases
struct Copyable {};
struct Printable {};
#if BUG
struct Range : Copyable, Printable { int first, last; };  // expect: cuda-type-size-mismatch
#else
struct Range : Copyable { int first, last; };
#endif  // BUG

__global__ void width(Range range, int* out) { out[threadIdx.x] = range.last - range.first; }
