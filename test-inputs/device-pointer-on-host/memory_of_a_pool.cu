// A pool gives memory of the side that it was created for.
int main() {
  cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
#if BUG
  properties.location.type = cudaMemLocationTypeDevice;
#else
  properties.location.type = cudaMemLocationTypeHostNuma;
#endif  // BUG
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, &properties);
  int* x;
  cudaMallocFromPoolAsync(&x, sizeof(int), pool, 0);
  cudaStreamSynchronize(0);
  *x = 1;  // expect: cuda-device-pointer-on-host
}
