// A number that only tunes the launch is left to the user.
// message: the block has 1,025 threads
// message: 'columns' is 1,025
#include <cstdlib>

__global__ void scale(float* rows, int columns) {
  for (int i = threadIdx.x; i < columns; i += blockDim.x) rows[blockIdx.x * columns + i] *= 2;
}

void run(float* rows, char** words) {
  const int columns = atoi(words[1]), threads = atoi(words[2]);
#if BUG
  scale<<<8, columns>>>(rows, columns);  // expect: cuda-launch-limits
#else
  scale<<<8, threads>>>(rows, columns);
  if (columns <= 1024) scale<<<8, columns>>>(rows, columns);
#endif  // BUG
}
