// The host may set a flag that a running kernel polls.
__global__ void serve(volatile bool* stop, const int* request, int* out) {
  while (!*stop) *out = *request;
}

int main() {
  bool* stop;
  int *request, *out;
  cudaMallocManaged(&stop, sizeof(bool));
  cudaMallocManaged(&request, sizeof(int));
  cudaMalloc(&out, sizeof(int));
  *stop = false;
  *request = 1;
  serve<<<1, 1>>>(stop, request, out);
#if BUG
  *request = 2;  // expect: cuda-missing-sync
#else
#endif  // BUG
  *stop = true;
  cudaDeviceSynchronize();
}
