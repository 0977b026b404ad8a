// Harmless statements for a kernel. Each is put beside each of several faults.
// The finding must stay beside a HARMLESS one; a BLUNTING one may leave a gap
// in its place. They may set `v`, and use `t`, `n`, `in`, `c` and `other`.
#include <cassert>
#include <cstdio>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;
__device__ int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
__device__ int twice(int x) { return 2 * x; } __device__ int thrice(int x) { return 3 * x; }
template <int N> __device__ int tree(int x) { return tree<N - 1>(x) + tree<N - 1>(x + N); }
template <> __device__ int tree<0>(int x) { return x; }
struct Base { __device__ virtual int f(int x) const { return x; } }; struct Der : Base { __device__ int f(int x) const override { return -x; } };
__device__ int (*table[2])(int) = {twice, thrice};
__constant__ int lut[64];
__device__ unsigned counter;
__device__ int elsewhere(int);

HARMLESS(none)
HARMLESS(recursion, v = gcd(t, 12))
HARMLESS(costly, v = tree<30>(t))
HARMLESS(gotoloop, again: if (++v < n) goto again)
HARMLESS(gotoin, if (n) goto mid; for (; v < 4; ++v) { mid: v += 1; })
HARMLESS(print, if (t == 0) printf("%d\n", in[0]))
HARMLESS(print_shared, printf("%p\n", s))
HARMLESS(assertion, assert(in[t] >= 0))
HARMLESS(trap, if (in[t] < 0) __trap())
HARMLESS(ptx_trap, if (in[t] < 0) asm("trap;"))
HARMLESS(clock, v = clock64())
HARMLESS(clock_spin, long long t0 = clock64(); while (clock64() - t0 < 1000) {})
HARMLESS(sleep, __nanosleep(100))
HARMLESS(laneid, asm volatile("mov.u32 %0, %%laneid;" : "=r"(v)))
HARMLESS(ptx_add, asm("add.s32 %0, %1, %2;" : "=r"(v) : "r"(t), "r"(n)))
HARMLESS(ptx_clobber, asm volatile("" ::: "memory"))
HARMLESS(ptx_prefetch, asm volatile("prefetch.global.L2 [%0];" :: "l"(in + t)))
HARMLESS(ptx_ld, asm volatile("ld.global.nc.u32 %0, [%1];" : "=r"(v) : "l"(in + t)))
HARMLESS(ptx_red, asm volatile("red.global.add.u32 [%0], 1;" :: "l"(c) : "memory"))
HARMLESS(ptx_membar, asm volatile("membar.gl;" ::: "memory"))
HARMLESS(atomic, atomicAdd(c, 1))
HARMLESS(atomic_v, v = atomicAdd(c, 1))
HARMLESS(atomic_if, if (atomicAdd(c, 1) == 0) c[1] = 1)
HARMLESS(atomic_cas, int old = c[0], was; do { was = old; old = atomicCAS(c, was, was + t); } while (old != was))
HARMLESS(atomic_fence, __threadfence(); atomicInc(&counter, 1000))
HARMLESS(atomic_block, atomicAdd_block(c, 1))
BLUNTING(atomic_ref, cuda::atomic_ref<int, cuda::thread_scope_device> r(c[0]); r.fetch_add(1, cuda::memory_order_relaxed))
HARMLESS(fence, __threadfence_block())
HARMLESS(volatile, v = *(volatile int *)in)
HARMLESS(syncwarp, __syncwarp())
HARMLESS(shuffle, v = __shfl_xor_sync(~0u, t, 1))
HARMLESS(ballot, v = __popc(__ballot_sync(~0u, in[t] > 0)))
HARMLESS(activemask, v = __activemask())
HARMLESS(match, v = __match_any_sync(~0u, in[t]))
HARMLESS(redux, v = __reduce_add_sync(~0u, t))
HARMLESS(cg_rank, v = cg::this_thread_block().thread_rank() + cg::this_grid().size())
HARMLESS(cg_tile, auto w = cg::tiled_partition<32>(cg::this_thread_block()); v = cg::reduce(w, t, cg::plus<int>()))
HARMLESS(cg_scan, auto w = cg::tiled_partition<16>(cg::this_thread_block()); v = cg::inclusive_scan(w, t); w.sync())
HARMLESS(cg_coalesced, auto g = cg::coalesced_threads(); v = g.shfl(t, 0) + g.size(); g.sync())
HARMLESS(cg_labeled, auto g = cg::labeled_partition(cg::coalesced_threads(), t & 1); v = g.thread_rank())
HARMLESS(cg_dyn, cg::thread_group g = cg::tiled_partition(cg::this_thread_block(), 4); g.sync())
HARMLESS(cg_cluster, v = cg::this_cluster().block_rank())
HARMLESS(cg_valid, v = cg::this_grid().is_valid())
HARMLESS(fnptr, v = (n ? twice : thrice)(t))
BLUNTING(fntable, v = table[n & 1](t))
HARMLESS(virt, Der d; Base b; const Base &r = n ? d : b; v = r.f(t))
HARMLESS(malloc, int *p = (int *)malloc(16); if (p) { p[0] = t; v = p[0]; free(p); })
HARMLESS(new, int *p = new int[4]; p[0] = t; v = p[0]; delete[] p)
HARMLESS(longloop, for (int i = 0; i < 100000; ++i) v += i * t)
HARMLESS(nested, for (int i = 0; i < 300; ++i) for (int j = 0; j < 300; ++j) for (int l = 0; l < 300; ++l) v += in[(i + j + l) & 1023])
HARMLESS(collatz, for (unsigned x = t + 1; x != 1; ++v) x = x & 1 ? 3 * x + 1 : x / 2)
HARMLESS(dataloop, while (in[v] > 0 && v < 100) ++v)
HARMLESS(floatloop, for (float x = in[t]; x > 1.0f; x *= 0.5f) ++v)
HARMLESS(bsearch, int lo = 0, hi = 1024; while (lo < hi) { int m = (lo + hi) / 2; if (in[m] < t) lo = m + 1; else hi = m; } v = lo)
HARMLESS(early, if (in[t] < 0 && n == 77) return)
HARMLESS(early_data, if (in[0] == 0) return)
HARMLESS(early_sqrt, if (sqrtf(in[0]) > 5.f) return)
HARMLESS(early_gcd, if (gcd(n, 12) == 5) return)
BLUNTING(early_clock, if (clock64() == 0) return)
HARMLESS(switch, switch (in[t] & 3) { case 0: v = 1; break; case 1: v = 5; default: v += 2; })
HARMLESS(localsort, int a[16]; for (int i = 0; i < 16; ++i) a[i] = in[t + i]; for (int i = 1; i < 16; ++i) for (int j = i; j > 0 && a[j] < a[j - 1]; --j) { int x = a[j]; a[j] = a[j - 1]; a[j - 1] = x; } v = a[8])
HARMLESS(half, v = __half2int_rn(__hadd(__int2half_rn(t), __float2half(1.f))))
HARMLESS(sincos, float a, b; sincosf(t, &a, &b); v = a + b)
HARMLESS(memcpy, memcpy(&v, in + t, sizeof v))
HARMLESS(memset, int a[8]; memset(a, 0, (n & 7) * 4); v = a[0])
HARMLESS(ldg, v = __ldg(in + t) + __ldcs(in + t) + lut[t & 63])
HARMLESS(isshared, v = __isShared(s) + __isGlobal(out))
HARMLESS(cvta, v = __cvta_generic_to_shared(s))
HARMLESS(cvta_other, unsigned a = __cvta_generic_to_shared(other + t); asm volatile("st.shared.u32 [%0], %1;" :: "r"(a), "r"(t) : "memory"))
HARMLESS(aligned, if ((size_t)s % 4 || (size_t)out % 4) return)
HARMLESS(tex, v = tex1Dfetch<int>((cudaTextureObject_t)n, t))
HARMLESS(lambda, auto f = [&](int x) { return x + t; }; v = f(n))
HARMLESS(bits, struct { unsigned a : 3, b : 5; } f = {1, 2}; f.a = t; v = f.a + f.b)
HARMLESS(assume, __builtin_assume(n > 0))
HARMLESS(gridep, cudaGridDependencySynchronize())
HARMLESS(prof, __prof_trigger(0))
HARMLESS(spin_other, while (atomicAdd(c, 0) != 0) {})
HARMLESS(lock_other, if (t == 0) { while (atomicCAS(c, 0, 1)) {} c[1] += 1; __threadfence(); atomicExch(c, 0); })
BLUNTING(no_body, v = elsewhere(t))
