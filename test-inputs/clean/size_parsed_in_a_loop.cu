// The parser returns 0 only when the flag is absent, and then it is not called.
#include <cstdlib>
#include <cstring>

bool has(int argc, char** argv, const char* name) {
  bool found = false;
  for (int i = 1; i < argc; ++i) found |= std::strcmp(argv[i], name) == 0;
  return found;
}

int valueOf(int argc, char** argv, const char* name) {
  bool found = false;
  int value = -1;
  for (int i = 1; i + 1 < argc; ++i)
    if (std::strcmp(argv[i], name) == 0) {
      value = std::atoi(argv[i + 1]);
      found = true;
    }
  return found ? value : 0;
}

int main(int argc, char** argv) {
  const int n = has(argc, argv, "-n") ? valueOf(argc, argv, "-n") : 32;
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemset(x, 0, n * sizeof(float));
  float first;
  cudaMemcpy(&first, x, sizeof(float), cudaMemcpyDeviceToHost);
}
