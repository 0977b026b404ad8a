// A kernel updates a member of a constant; writing through the constant's pointer is fine.
// message: writes to __constant__ variable 'state'
struct State { int step[2]; int* steps; };
__constant__ State state;

__global__ void advance() {
#if BUG
  state.step[1]++;  // expect: cuda-dynamic-constant
#else
  state.steps[1]++;
#endif  // BUG
}
void run() { advance<<<1, 1>>>(); }
