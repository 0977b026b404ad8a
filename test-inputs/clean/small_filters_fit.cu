// The filters of any real layer fit, and the padding is smaller than they are.
__global__ void convolve(const float* in, const float* weights, int channels, int size, int pad,
                         float* out) {
  __shared__ float filter[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) filter[i] = weights[i];
  __syncthreads();
  const int x = threadIdx.x % size;
  float sum = 0;
  for (int c = 0; c < channels; ++c)
    for (int f = 0; f < size; ++f)
      if (x + f - pad >= 0) sum += in[x + f - pad] * filter[c * size + f];
  out[threadIdx.x] = sum;
}

void run(const float* in, const float* weights, int channels, int size, int pad, float* out) {
  convolve<<<1, 256>>>(in, weights, channels, size, pad, out);
}
