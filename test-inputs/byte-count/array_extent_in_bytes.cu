// Where an array takes part, an extent's width is in elements.
// message: at most 16, but it is 64
void upload(float* volume) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms copy = {};
  cudaMalloc3DArray(&copy.dstArray, &format, make_cudaExtent(16, 8, 4));
  copy.srcPtr = make_cudaPitchedPtr(volume, 16 * sizeof(float), 16, 8);
#if BUG
  copy.extent = make_cudaExtent(16 * sizeof(float), 8, 4);
#else
  copy.extent = make_cudaExtent(16, 8, 4);
#endif  // BUG
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);  // expect: cuda-byte-count
}
