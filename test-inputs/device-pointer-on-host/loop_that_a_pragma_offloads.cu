// gap: statement
int main() {
  float* data;
  cudaMalloc(&data, 64 * sizeof(float));
#if BUG
#pragma omp parallel for
#else
#pragma acc parallel loop \
    deviceptr(data)
#endif  // BUG
  for (int i = 0; i < 64; ++i)
    data[i] = 0;  // expect: cuda-device-pointer-on-host
  cudaFree(data);
}
