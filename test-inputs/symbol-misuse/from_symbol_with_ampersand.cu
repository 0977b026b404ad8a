// A reading macro puts an ampersand before the symbol as well as before the destination.
__device__ int errorCode;

#if BUG
#define READ_BACK(to, symbol) cudaMemcpyFromSymbol(&to, &symbol, sizeof(to))  // expect: cuda-symbol-misuse
#else
#define READ_BACK(to, symbol) cudaMemcpyFromSymbol(&to, symbol, sizeof(to))
#endif  // BUG

__global__ void succeed() { errorCode = 0; }

int main() {
  succeed<<<1, 1>>>();
  int code = -1;
  READ_BACK(code, errorCode);  // expect: cuda-symbol-misuse
  return code;
}
