// A constructor before main and a signal's handler each set a flag; the launch behind them has too many threads.
#include <csignal>

static bool registered, prepared;
static int interrupted;

struct Registration {
  Registration() { registered = true; }
} registration;

__attribute__((constructor)) static void prepare() { prepared = true; }
static void note(int) { interrupted = 1; }

__global__ void fill(int *p) { p[threadIdx.x] = 1; }  // expect: cuda-out-of-bounds

int main() {
  struct sigaction action = {};
  action.sa_handler = note;
  sigaction(SIGINT, &action, nullptr);
  raise(SIGINT);
  int *p;
  cudaMalloc(&p, 128 * sizeof(int));
  if (registered && prepared && interrupted)
#if BUG
    fill<<<1, 256>>>(p);
#else
    fill<<<1, 128>>>(p);
#endif  // BUG
  cudaFree(p);
}
