// An index from data is taken to stay within a row that is the thread's own.
__global__ void pick(const unsigned char* which, int* out) {
  __shared__ int rows[128][4];
  for (int i = 0; i < 4; ++i) rows[threadIdx.x][i] = out[i];
#if BUG
  out[4 + threadIdx.x] = (&rows[0][0])[which[threadIdx.x]];  // expect: cuda-data-race
#else
  const int* own = rows[threadIdx.x];
  out[4 + threadIdx.x] = own[which[threadIdx.x]];
#endif  // BUG
}

void run(const unsigned char* which, int* out) { pick<<<1, 128>>>(which, out); }
