// The array behind a texture is freed before the kernel samples it.
__global__ void sample(cudaTextureObject_t image, float* out) {
  out[threadIdx.x] = tex2D<float>(image, threadIdx.x, 0);
}

void run(float* out) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaMallocArray(&resource.res.array.array, &format, 32, 32);
  cudaTextureDesc sampling = {};
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &resource, &sampling, nullptr);
#if BUG
  cudaFreeArray(resource.res.array.array);
#else
#endif  // BUG
  sample<<<1, 32>>>(image, out);  // expect: cuda-allocation-lifetime
}
