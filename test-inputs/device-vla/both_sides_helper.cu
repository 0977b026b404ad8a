// The host compiler would take the array, but the function is compiled for the device too.
#if BUG
__host__ __device__
#endif  // BUG
inline int last(int n) {
  int scratch[n];  // expect: cuda-device-vla
  scratch[n - 1] = n;
  return scratch[n - 1];
}

int main(int argc, char**) { return last(argc) != argc; }
