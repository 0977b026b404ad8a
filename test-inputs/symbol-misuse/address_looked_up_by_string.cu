// cudaGetSymbolAddress is given the symbol's name as a string held in a variable.
__device__ float lut[256];

int main() {
  void* address = nullptr;
#if BUG
  const char* name = "lut";  // expect: cuda-symbol-misuse
  if (cudaGetSymbolAddress(&address, name) != cudaSuccess) return 1;  // expect: cuda-symbol-misuse
#else
  if (cudaGetSymbolAddress(&address, lut) != cudaSuccess) return 1;
#endif  // BUG
  return cudaMemset(address, 0, 256 * sizeof(float)) != cudaSuccess;
}
