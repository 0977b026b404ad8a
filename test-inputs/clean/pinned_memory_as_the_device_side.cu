// The device can reach pinned memory, so it may stand on either side of a copy.
void roundTrip(float *result) {
  float input[64] = {}, *pinned;
  cudaMallocHost(&pinned, sizeof input);
  cudaMemcpy(pinned, input, sizeof input, cudaMemcpyHostToDevice);
  cudaMemcpy(result, pinned, sizeof input, cudaMemcpyDeviceToHost);
  cudaFreeHost(pinned);
}
