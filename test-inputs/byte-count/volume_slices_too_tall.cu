// The host's slices are said to have as many rows as they have columns.
void upload() {
  static float volume[4][8][16];
  const cudaExtent extent = make_cudaExtent(16 * sizeof(float), 8, 4);
  cudaMemcpy3DParms copy = {};
  cudaMalloc3D(&copy.dstPtr, extent);
#if BUG
  copy.srcPtr = make_cudaPitchedPtr(volume, 16 * sizeof(float), 16, 16);
#else
  copy.srcPtr = make_cudaPitchedPtr(volume, 16 * sizeof(float), 16, 8);
#endif  // BUG
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);  // expect: cuda-byte-count
  cudaFree(copy.dstPtr.ptr);
}
