extern int sharedLimit;
void lower(void (*report)());
int shared();
int own();

__global__ void nothing() {}
static void quiet() {}

int main() {
  lower(quiet);
  nothing<<<1, own()>>>();
#if BUG
  sharedLimit = 1025;
#else
  sharedLimit = 1024;
#endif  // BUG
  nothing<<<1, shared()>>>();  // expect: cuda-launch-limits
}
