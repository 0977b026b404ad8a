// A linear texture is told of more bytes than its buffer has.
cudaTextureObject_t wrap(int n) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  cudaMalloc(&resource.res.linear.devPtr, n * sizeof(float));
  resource.res.linear.desc = cudaCreateChannelDesc<float>();
#if BUG
  resource.res.linear.sizeInBytes = n * sizeof(float4);
#else
  resource.res.linear.sizeInBytes = n * sizeof(float);
#endif  // BUG
  cudaTextureDesc sampling = {};
  cudaTextureObject_t line;
  cudaCreateTextureObject(&line, &resource, &sampling, nullptr);  // expect: cuda-byte-count
  return line;
}
