// Harmless statements for the host. Each is put before each of several faults.
// The finding must stay after a HARMLESS one; a BLUNTING one may leave a gap in
// its place. They may use `n`, `text` and the buffer `spare`.
#include <algorithm>
#include <atomic>
#include <cassert>
#include <chrono>
#include <csetjmp>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <future>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
#include <unistd.h>

template <int N> int tree(int x) { return tree<N - 1>(x) + tree<N - 1>(x + N); }
template <> int tree<0>(int x) { return x; }
int fibonacci(int k) { return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2); }
int pick(int k) { static void *ways[] = {&&one, &&two}; goto *ways[k & 1]; one: return 1; two: return 2; }
void clear(int *p, int k) { int rounds = (k + 1) / 2; switch (k % 2) { case 0: do { *p++ = 0; case 1: *p++ = 0; } while (--rounds > 0); } }
void say(const char *format, ...) { va_list rest; va_start(rest, format); vfprintf(stderr, format, rest); va_end(rest); }
int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int parse(int k) { if (k < 0) throw std::invalid_argument("negative"); return k; }
struct Shape { virtual int sides() const { return 0; } virtual ~Shape() {} };
struct Square : Shape { int sides() const override { return 4; } };
struct Timer { std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now(); ~Timer() { std::cout << (std::chrono::steady_clock::now() - start).count(); } };
int elsewhere(int);
int verbose;
jmp_buf recovery;
__global__ void idle(int *) {}

HARMLESS(none)
HARMLESS(costly, printf("%d", tree<40>(n)))
HARMLESS(recursion, printf("%d", fibonacci(n)))
HARMLESS(goto_loop, int k = 0; again: if (++k < n) goto again)
HARMLESS(computed_goto, printf("%d", pick(n)))
HARMLESS(case_in_loop, int h[9]; clear(h, 9))
HARMLESS(long_loop, long sum = 0; for (int i = 0; i < 1000000; ++i) sum += i * n)
HARMLESS(endless_loop, for (;;) if (getchar() == EOF) break)
HARMLESS(switch, switch (n) { case 1: puts("a"); break; case 2 ... 9: puts("b"); default: verbose = 1; })
HARMLESS(assertion, assert(text[0] != 0))
HARMLESS(exit, if (!fopen(text, "r")) exit(1))
HARMLESS(try, try { parse(n); } catch (const std::exception &e) { puts(e.what()); })
HARMLESS(certain_throw, try { parse(-1); } catch (const std::logic_error &) {})
HARMLESS(setjmp, if (setjmp(recovery)) abort())
HARMLESS(variadic, say("%s %p", text, spare))
HARMLESS(getopt, while (getopt(n, nullptr, "v") != -1) verbose = 1)
HARMLESS(sscanf, sscanf(text, "%d", &verbose))
HARMLESS(file, std::ifstream(text) >> verbose)
HARMLESS(strings, std::ostringstream out; out << std::string(text) + std::to_string(n); std::cout << out.str() << std::endl)
HARMLESS(random, std::mt19937 engine(n); verbose = std::uniform_int_distribution<int>(0, 1)(engine))
HARMLESS(qsort, int h[3] = {3, 1, 2}; qsort(h, 3, sizeof(int), ascending))
HARMLESS(sort, std::vector<int> h(n); std::sort(h.begin(), h.end(), [](int a, int b) { return a > b; }))
HARMLESS(containers, std::map<std::string, std::set<int>> seen; seen[text].insert(n))
HARMLESS(function, std::function<int(int)> f = fibonacci; f(3))
HARMLESS(thread, std::thread([] { puts("a"); }).join())
HARMLESS(async, std::async(fibonacci, n).get())
HARMLESS(lock, std::mutex m; std::lock_guard<std::mutex> held(m))
HARMLESS(atomic, std::atomic<int> count(0); ++count)
HARMLESS(virtual, std::unique_ptr<Shape> s(n ? new Shape : new Square); verbose = s->sides())
HARMLESS(shared, verbose = std::make_shared<Square>()->sides())
HARMLESS(timer, Timer timer)
HARMLESS(properties, cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); puts(p.name))
HARMLESS(events, cudaEvent_t e; cudaEventCreate(&e); cudaEventRecord(e); cudaEventDestroy(e))
HARMLESS(many_launches, for (int i = 0; i < 8; ++i) for (int j = 0; j < 8; ++j) idle<<<1, 32>>>(spare))
HARMLESS(many_streams, cudaStream_t s[100]; for (auto &one : s) cudaStreamCreate(&one); for (auto one : s) cudaStreamDestroy(one))
BLUNTING(no_body, elsewhere(n))
BLUNTING(pointer, ((void (*)())text)())
