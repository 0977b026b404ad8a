// One input for each kind of gap, which stands on the line that names it.
#include <cooperative_groups.h>
#include <cuda/pipeline>
#include <cstdarg>
#include <cstdlib>
#include <pthread.h>

#define TWICE(...) __VA_ARGS__ __VA_ARGS__
#define TIMES_16(...) TWICE(TWICE(TWICE(TWICE(__VA_ARGS__))))
#define TIMES_256(...) TIMES_16(TIMES_16(__VA_ARGS__))

__global__ void fill(int *p) { p[threadIdx.x] = 1; }
int *allocate(int count) {
  int *p;
  cudaMalloc(&p, count * sizeof(int));
  return p;
}

// While code is evaluated.

__global__ void broken(int *p) { p[0] = undeclared; }  // gap: unparsed

template <class T> __global__ void unused(T *p) {}  // gap: no-instance

__global__ void endless(int *p) {  // gap: budget
  int x = 0;
  TIMES_256(TIMES_256(x += 1; x -= 1;))
  p[threadIdx.x] = x;
}

template <int N> __device__ int tree(const int *p, int x) { return tree<N - 1>(p, x) + tree<N - 1>(p, x + N); }  // gap: costly-call
template <> __device__ int tree<0>(const int *p, int x) { return x; }
__global__ void costly(int *p) { p[threadIdx.x] = tree<40>(p, threadIdx.x); }

__device__ int depth(int *p, int i) { return p[i] < 0 ? 0 : 1 + depth(p, p[i]); }  // gap: recursion
__global__ void recursive(int *p, int *out) { out[threadIdx.x] = depth(p, threadIdx.x); }

__device__ void elsewhere(int *);
__global__ void opaque(int *p) { elsewhere(p); }  // gap: opaque-call

void indirect(void (*work)()) { cudaFree(0), work(); }  // gap: indirect-call

void library(pthread_key_t key) { pthread_setspecific(key, allocate(1)); }  // gap: library-call

void fillAll(int count, ...) {
  va_list rest;
  va_start(rest, count);
  fill<<<1, count>>>(va_arg(rest, int *));
  va_end(rest);
}
void variadic() { fillAll(32, allocate(32)); }  // gap: variadic

__global__ void assembly(int *p) {
  asm volatile("multimem.st.relaxed.sys.global.u32 [%0], 0;" ::"l"(p) : "memory");  // gap: inline-ptx
}

__global__ void unknownBox(const void *map) {
  __shared__ alignas(128) float tile[64];
  const unsigned from = __cvta_generic_to_shared(tile);
  asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%0, {0}], [%1];" ::"l"(map), "r"(from));  // gap: tensor-map
}

void computed(void *label) {
  cudaFree(0);
  goto *(label ? label : &&out);  // gap: statement
out:;
}

__global__ void intoLoop(int *p, int n) {
  int i = 0;
  if (n > 0) { inside: p[threadIdx.x] = i; }
  if (++i < n) goto inside;  // gap: goto
}

void handler(int *p) {
  try { free(malloc(1)); } catch (...) { cudaFree(p); }  // gap: catch-block
}

// Each round changes one variable more than the round before.
__global__ void unsettled(int *p, int n) {
  bool a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, i = 0;
  for (int k = 0; k < n; ++k) {  // gap: unsettled-loop
    if (h) i = 1; if (g) h = 1; if (f) g = 1; if (e) f = 1;
    if (d) e = 1; if (c) d = 1; if (b) c = 1; if (a) b = 1;
    a = 1;
  }
  p[threadIdx.x] = i;
}

__global__ void undefined(int *);
void unseen(int *p) { undefined<<<1, 1>>>(p); }  // gap: unseen-kernel

__global__ void parent(int *p) { fill<<<1, 1>>>(p); }  // gap: device-launch

__global__ void swept(int *p) { p[threadIdx.x] = 1; }
void sweep(int *p) {
  for (int threads = 1; threads <= 20; ++threads)
    swept<<<1, threads>>>(p);  // gap: many-launches
}

void launch(int);
void calls() {
  for (int i = 0; i < 10; ++i)
    launch(i);  // gap: many-calls
}

// While a kernel is replayed.

__global__ void rare(int *p, int n) { p[threadIdx.x] = n; }
void factors(int *p, int a, int b) {
  if (a > 1 && b > 1 && (a ^ 12345) * b % 1000003 == 77 && a * b % 999983 == 5)
    rare<<<1, a % 64>>>(p, b);  // gap: no-scenario
}

// One warp waits for ever, and two disagree about the count.
__global__ void __launch_bounds__(64) no_block_fits() {  // gap: no-scenario
  if (threadIdx.x < 32)
    asm volatile("bar.sync 1, 96;");
  else
    asm volatile("bar.sync 1, 128;");
}

__global__ void slow(int *p) {
  __shared__ int s[1024];
  TIMES_256(TIMES_16(s[threadIdx.x] = 1;))
  for (int i = 0; i < 8; ++i)
    for (int j = 0; j < 8; ++j) { TIMES_256(s[(threadIdx.x + i + j) % 1024] = 1; __syncthreads();) }
}
void slowly(int *p) { slow<<<4, 1024>>>(p); }  // gap: replay-budget

__global__ void walk(int *p) {
  for (unsigned x = 1; x != 0; x = x * 1664525 + 1013904223)  // gap: long-loop
    p[threadIdx.x] = x;
}

__global__ void modes(int mode) {
  if (mode == 11) __syncthreads();
  if (mode == 12) __syncthreads();
  if (mode == 13) __syncthreads();
  if (mode == 14) __syncthreads();
  if (mode == 15) __syncthreads();  // gap: unreached
}

__global__ void clocked() {
  __shared__ int s[32];
  if (clock64() > 0)
    s[threadIdx.x] = 1;  // gap: untracked-value
}

__device__ int lock, total;
__global__ void locked() {
  while (atomicCAS(&lock, 0, 1) != 0) {}
  *(volatile int *)&total += 1;  // gap: protocol
  __threadfence();
  atomicExch(&lock, 0);
}
void locking() { locked<<<4, 1>>>(); }

__global__ void meet(const int *ids) {
  asm volatile("bar.sync %0, 64;" ::"r"(ids[threadIdx.x / 64]));  // gap: synchronisation
}
void meeting(const int *ids) { meet<<<1, 128>>>(ids); }

struct Offsets { int a, b, c, d, e, f, g, h, i, j, k, l, m; };
__global__ void shifted(Offsets o) {
  __shared__ int s[32];
  s[threadIdx.x + o.a + o.b + o.c + o.d + o.e + o.f + o.g + o.h + o.i + o.j + o.k + o.l + o.m] = 1;  // gap: unjudged
}

// While the host is judged.

void mayWait();
int assumedWait() {
  int *p;
  cudaMallocManaged(&p, 128);
  fill<<<1, 32>>>(p);
  mayWait();  // gap: assumed-wait
  const int first = p[0];
  cudaFree(p);
  return first;
}

__global__ void large() {}
void prepare(void (*)());
void assumedOptIn() {
  prepare(large);
  large<<<1, 32, 64 << 10>>>();  // gap: assumed-opt-in
}

void operations(int *p, cudaStream_t stream) {
  TIMES_256(TIMES_16(cudaMemsetAsync(p, 0, 4, stream);))  // gap: many-operations
}

void questions(const int *n) {  // gap: solver-budget
  TIMES_16(TWICE(TWICE({
    const int a = *n++, b = *n++, c = *n++;
    int *p = allocate(1);
    if (a < b && b < c && c < a) cudaFree(p);
    cudaFree(p);
  })))
}
