// The second stream downloads only in odd rounds, never into the part that the first uploads.
void alternate(float* device, int rounds) {
  float* pinned;
  cudaMallocHost(&pinned, rounds * 1024 * sizeof(float));
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  cudaMemcpyAsync(device, pinned, 4096, cudaMemcpyHostToDevice, streams[0]);
  for (int round = 0; round < rounds; ++round)
    if (round % 2 == 1)
      cudaMemcpyAsync(pinned + round * 1024, device + 1024, 4096, cudaMemcpyDeviceToHost, streams[1]);
  cudaFreeHost(pinned);
}
