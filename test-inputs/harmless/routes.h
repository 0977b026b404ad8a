// Ways in which a buffer, a block's size `T` or the launch itself may travel.
// The overrun must be found at the end of a HARMLESS one; a BLUNTING one may
// leave a gap in its place.
#include <algorithm>
#include <any>
#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <random>
#include <stack>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>
#include <pthread.h>

HARMLESS(bind, void go(int *d, int t) { fill<<<1, t>>>(d); } void run() { int *d = allocate(); auto f = std::bind(go, d, T); f(); cudaFree(d); })
HARMLESS(bind_ph, void go(int *d, int t) { fill<<<1, t>>>(d); } void run() { int *d = allocate(); std::function<void(int)> f = std::bind(go, d, std::placeholders::_1); f(T); cudaFree(d); })
HARMLESS(member_thread, struct W { int *d; int t; void go() { fill<<<1, t>>>(d); } }; void run() { W w{allocate(), T}; std::thread h(&W::go, &w); h.join(); cudaFree(w.d); })
HARMLESS(member_ptr, struct W { int *d; void go(int t) { fill<<<1, t>>>(d); } }; void run() { W w{allocate()}; auto m = &W::go; (w.*m)(T); cudaFree(w.d); })
HARMLESS(data_member_ptr, struct W { int a, t; }; void run() { W w{1, T}; int W::*m = &W::t; int *d = allocate(); fill<<<1, w.*m>>>(d); cudaFree(d); })
HARMLESS(invoke, void go(int *d, int t) { fill<<<1, t>>>(d); } void run() { int *d = allocate(); std::invoke(go, d, T); cudaFree(d); })
HARMLESS(apply, void go(int *d, int t) { fill<<<1, t>>>(d); } void run() { int *d = allocate(); std::apply(go, std::make_tuple(d, T)); cudaFree(d); })
HARMLESS(call_once, void run() { int *d = allocate(); std::once_flag o; std::call_once(o, [&] { fill<<<1, T>>>(d); }); cudaFree(d); })
HARMLESS(async, void run() { int *d = allocate(); auto f = std::async(std::launch::async, [=] { fill<<<1, T>>>(d); }); f.get(); cudaFree(d); })
BLUNTING(packaged, void run() { int *d = allocate(); std::packaged_task<void()> f([=] { fill<<<1, T>>>(d); }); f(); cudaFree(d); })
HARMLESS(pthread, void *go(void *d) { fill<<<1, T>>>((int *)d); return 0; } void run() { int *d = allocate(); pthread_t t; pthread_create(&t, 0, go, d); pthread_join(t, 0); cudaFree(d); })
HARMLESS(optional_size, void run() { std::optional<int> t = T; int *d = allocate(); fill<<<1, *t>>>(d); cudaFree(d); })
HARMLESS(optional_or, void run() { std::optional<int> t; int *d = allocate(); fill<<<1, t.value_or(T)>>>(d); cudaFree(d); })
HARMLESS(optional_ptr, void run() { std::optional<int *> d; d = allocate(); if (d) fill<<<1, T>>>(d.value()); cudaFree(*d); })
BLUNTING(visit, void run() { std::variant<int, float> t = 1; int *d = allocate(); std::visit([&](auto) { fill<<<1, T>>>(d); }, t); cudaFree(d); })
HARMLESS(deque, void run() { std::deque<int *> q; q.push_back(allocate()); fill<<<1, T>>>(q.front()); cudaFree(q[0]); })
HARMLESS(list, void run() { std::list<int *> q; q.push_back(allocate()); for (int *d : q) fill<<<1, T>>>(d); cudaFree(q.back()); })
HARMLESS(queue, void run() { std::queue<int *> q; q.push(allocate(512)); q.push(allocate()); cudaFree(q.front()); q.pop(); fill<<<1, T>>>(q.front()); cudaFree(q.front()); })
HARMLESS(stack, void run() { std::stack<int *> q; q.push(allocate()); fill<<<1, T>>>(q.top()); cudaFree(q.top()); })
HARMLESS(array, void run() { std::array<int *, 2> q = {allocate(512), allocate()}; for (int *d : q) fill<<<1, T>>>(d); for (int *d : q) cudaFree(d); })
HARMLESS(vec_struct, struct B { int *d; int n; std::string name; }; void run() { std::vector<B> v; v.push_back({allocate(), T, "a"}); for (auto &b : v) fill<<<1, b.n>>>(b.d); cudaFree(v[0].d); })
HARMLESS(vec_emplace, void run() { std::vector<std::pair<int *, int>> v; v.emplace_back(allocate(), T); for (auto [d, n] : v) fill<<<1, n>>>(d); cudaFree(v[0].first); })
HARMLESS(vec_sized, void run() { std::vector<int *> v(3); for (auto &p : v) cudaMalloc(&p, 512); fill<<<1, T>>>(v[2]); for (auto p : v) cudaFree(p); })
HARMLESS(vec_resize, void run() { std::vector<int *> v; v.push_back(allocate()); v.resize(4); fill<<<1, T>>>(v[0]); cudaFree(v[0]); })
HARMLESS(vec_pop, void run() { std::vector<int *> v = {allocate(), allocate(512)}; cudaFree(v.back()); v.pop_back(); fill<<<1, T>>>(v.back()); cudaFree(v[0]); })
HARMLESS(vec_fn, void run() { int *d = allocate(); std::vector<std::function<void()>> v; v.push_back([=] { fill<<<1, T>>>(d); }); for (auto &f : v) f(); cudaFree(d); })
HARMLESS(vec_fn2, void run() { int *d = allocate(); std::vector<std::function<void()>> v; v.emplace_back([=] { fill<<<1, T>>>(d); }); v[0](); cudaFree(d); })
HARMLESS(vec_threads, void run() { int *d = allocate(); std::vector<std::thread> v; for (int i = 0; i < 2; ++i) v.push_back(std::thread([=] { fill<<<1, T>>>(d); })); for (auto &t : v) t.join(); cudaFree(d); })
HARMLESS(vec_sizes, void run() { int *d = allocate(); for (int t : std::vector<int>{32, 64, T}) fill<<<1, t>>>(d); cudaFree(d); })
HARMLESS(shared_del, void run() { std::shared_ptr<int> d(allocate(), cudaFree); fill<<<1, T>>>(d.get()); })
HARMLESS(shared_lambda, void run() { std::shared_ptr<int> d(allocate(), [](int *p) { cudaFree(p); }); auto e = d; fill<<<1, T>>>(e.get()); })
HARMLESS(unique_del, void run() { std::unique_ptr<int, decltype(&cudaFree)> d(allocate(), cudaFree); fill<<<1, T>>>(d.get()); })
HARMLESS(make_shared, struct B { int *d; B(int n) { cudaMalloc(&d, n * 4); } ~B() { cudaFree(d); } }; void run() { auto b = std::make_shared<B>(128); fill<<<1, T>>>(b->d); })
HARMLESS(make_unique, struct B { int *d; B(int n) { cudaMalloc(&d, n * 4); } ~B() { cudaFree(d); } }; void run() { auto b = std::make_unique<B>(128); fill<<<1, T>>>(b->d); })
HARMLESS(vec_unique, struct B { int *d; B(int n) { cudaMalloc(&d, n * 4); } ~B() { cudaFree(d); } }; void run() { std::vector<std::unique_ptr<B>> v; v.push_back(std::make_unique<B>(128)); fill<<<1, T>>>(v[0]->d); })
HARMLESS(map_insert, void run() { std::map<std::string, int *> m; m.insert({"a", allocate()}); fill<<<1, T>>>(m.at("a")); cudaFree(m["a"]); })
HARMLESS(map_emplace, void run() { std::unordered_map<int, int *> m; m.emplace(3, allocate()); fill<<<1, T>>>(m.find(3)->second); cudaFree(m[3]); })
HARMLESS(map_init, void run() { const std::map<std::string, int> m = {{"a", 1}, {"t", T}}; int *d = allocate(); fill<<<1, m.at("t")>>>(d); cudaFree(d); })
BLUNTING(map_loop, void run() { std::map<std::string, int *> m; m["a"] = allocate(); for (auto &kv : m) fill<<<1, T>>>(kv.second); cudaFree(m["a"]); })
HARMLESS(map_count, void run() { std::map<std::string, int *> m; m["a"] = allocate(); if (m.count("a")) fill<<<1, T>>>(m["a"]); cudaFree(m["a"]); })
HARMLESS(map_fn, void run() { int *d = allocate(); std::map<std::string, std::function<void()>> m; m["a"] = [=] { fill<<<1, T>>>(d); }; m["a"](); cudaFree(d); })
HARMLESS(owning_closure, void run() { int *d = allocate(); std::string s = "x"; std::function<void()> f = [d, s] { puts(s.c_str()); fill<<<1, T>>>(d); }; f(); cudaFree(d); })
HARMLESS(fn_choice, void run(bool c) { int *d = allocate(); std::function<void()> f; if (c) f = [=] { fill<<<1, T>>>(d); }; else f = [] {}; f(); cudaFree(d); })
HARMLESS(fn_generic, void run() { int *d = allocate(); std::function<void(int)> f = [=](auto t) { fill<<<1, t>>>(d); }; f(T); cudaFree(d); })
HARMLESS(virtual, struct A { virtual void go(int *) = 0; virtual ~A() {} }; struct B : A { int t = T; void go(int *d) override { fill<<<1, t>>>(d); } }; void run() { int *d = allocate(); std::unique_ptr<A> a = std::make_unique<B>(); a->go(d); cudaFree(d); })
HARMLESS(virtual_choice, struct A { virtual void go(int *) {} virtual ~A() {} }; struct B : A { void go(int *d) override { fill<<<1, T>>>(d); } }; void run(bool c) { int *d = allocate(); A *a = c ? new A : new B; a->go(d); delete a; cudaFree(d); })
HARMLESS(virtual_second, struct Z { virtual void z() {} int pad = 1; }; struct A { virtual void go(int *) {} }; struct B : Z, A { int t = T; void go(int *d) override { fill<<<1, t>>>(d); } }; void run() { int *d = allocate(); B b; A &a = b; a.go(d); cudaFree(d); })
HARMLESS(dyn_cast, struct A { virtual ~A() {} }; struct B : A { int *d = allocate(); }; void run() { B b; A *a = &b; if (auto *p = dynamic_cast<B *>(a)) fill<<<1, T>>>(p->d); cudaFree(b.d); })
HARMLESS(fn_table, void a(int *) {} void b(int *d) { fill<<<1, T>>>(d); } void (*const table[])(int *) = {a, b}; void run(int k) { int *d = allocate(); table[k & 1](d); cudaFree(d); })
HARMLESS(kernel_table, __global__ void other(int *) {} void run(int k) { void (*t[])(int *) = {other, fill}; int *d = allocate(); t[k % 2]<<<1, T>>>(d); cudaFree(d); })
HARMLESS(lambda_ptr, void run() { void (*f)(int *) = [](int *d) { fill<<<1, T>>>(d); }; int *d = allocate(); f(d); cudaFree(d); })
HARMLESS(static_lazy, int *buf() { static int *d = nullptr; if (!d) d = allocate(); return d; } void run() { fill<<<1, T>>>(buf()); })
HARMLESS(in_catch, void run(int k) { int *d = allocate(); try { if (k) throw std::runtime_error("x"); } catch (...) { fill<<<1, T>>>(d); } cudaFree(d); })
HARMLESS(after_catch2, int parse(int k) { if (k < 0) throw std::runtime_error("x"); return k; } void run() { int *d = allocate(); int t = 32; try { t = parse(-1); } catch (const std::exception &) { t = T; } fill<<<1, t>>>(d); cudaFree(d); })
HARMLESS(union, union U { int *d; void *v; }; void run() { U u; cudaMalloc(&u.v, 512); fill<<<1, T>>>(u.d); cudaFree(u.v); })
BLUNTING(variadic_arg, void go(int n, ...) { va_list a; va_start(a, n); int *d = va_arg(a, int *); fill<<<1, T>>>(d); va_end(a); } void run() { int *d = allocate(); go(1, d); cudaFree(d); })
HARMLESS(fold, template <class... A> void go(A... a) { ((fill<<<1, T>>>(a)), ...); } void run() { int *d = allocate(), *e = allocate(512); go(e, d); cudaFree(d); cudaFree(e); })
HARMLESS(long_loop, void run() { int *d = allocate(); for (int i = 0; i < 1000; ++i) fill<<<1, i == 999 ? T : 32>>>(d); cudaFree(d); })
HARMLESS(pow2, void run() { int *d = allocate(); int t = 1; while (t < T) t *= 2; fill<<<1, t>>>(d); cudaFree(d); })
HARMLESS(recursion, int p2(int k) { return k ? 2 * p2(k - 1) : 1; } void run() { int *d = allocate(); fill<<<1, p2(T - 121)>>>(d); cudaFree(d); })
HARMLESS(struct_sscanf, struct C { int t = T, seed = 0; int *d = allocate(); }; void run(const char *s) { C c; sscanf(s, "%d", &c.seed); fill<<<1, c.t>>>(c.d); cudaFree(c.d); })
HARMLESS(struct_string, struct C { std::string name; int t = T; int *d = allocate(); }; void run(const char *s) { C c; c.name = s; fill<<<1, c.t>>>(c.d); cudaFree(c.d); })
HARMLESS(struct_mutex, struct C { std::mutex m; int *d = allocate(); void go() { std::lock_guard<std::mutex> l(m); fill<<<1, T>>>(d); } }; void run() { C c; c.go(); cudaFree(c.d); })
HARMLESS(struct_rng, struct C { std::mt19937 r{1}; int *d = allocate(); }; void run() { C c; printf("%lu", c.r()); fill<<<1, T>>>(c.d); cudaFree(c.d); })
HARMLESS(struct_name, struct C { char name[32]; int *d; }; void run(const char *s) { C c; c.d = allocate(); snprintf(c.name, 32, "%s", s); fill<<<1, T>>>(c.d); cudaFree(c.d); })
HARMLESS(struct_prop, struct C { cudaDeviceProp p; cudaStream_t s; int *d; }; void run() { C c; c.d = allocate(); cudaGetDeviceProperties(&c.p, 0); cudaStreamCreate(&c.s); fill<<<1, T, 0, c.s>>>(c.d); cudaFree(c.d); cudaStreamDestroy(c.s); })
HARMLESS(uintptr, void run() { int *d = allocate(); uintptr_t h = (uintptr_t)d; fill<<<1, T>>>((int *)h); cudaFree(d); })
BLUNTING(many_objs, struct B { int *d; B() { cudaMalloc(&d, 512); } ~B() { cudaFree(d); } }; void run() { B b[100]; fill<<<1, T>>>(b[99].d); })
HARMLESS(qsort, int cmp(const void *a, const void *b) { return *(int *)a - *(int *)b; } int *g; void run() { g = allocate(); int h[3] = {3, 1, 2}; qsort(h, 3, 4, cmp); fill<<<1, T>>>(g); cudaFree(g); })
HARMLESS(sort_lambda, int *g; void run() { g = allocate(); std::vector<int> h = {3, 1, 2}; std::sort(h.begin(), h.end(), [](int a, int b) { return a > b; }); fill<<<1, T>>>(g); cudaFree(g); })
BLUNTING(realloc, void run() { int **v = (int **)malloc(8); v[0] = allocate(); v = (int **)realloc(v, 16); fill<<<1, T>>>(v[0]); cudaFree(v[0]); free(v); })
HARMLESS(vec_swap, void run() { std::vector<int *> a = {allocate()}, b; a.swap(b); fill<<<1, T>>>(b[0]); cudaFree(b[0]); })
BLUNTING(virtual_base, struct A { int *d = allocate(); }; struct B : virtual A {}; void run() { B b; fill<<<1, T>>>(b.d); cudaFree(b.d); })
BLUNTING(any, void run() { int *d = allocate(); std::any a = d; fill<<<1, T>>>(std::any_cast<int *>(a)); cudaFree(d); })
BLUNTING(copy_ptrs, void run() { int *a[1] = {allocate()}, *b[1]; std::copy(a, a + 1, b); fill<<<1, T>>>(b[0]); cudaFree(a[0]); })
HARMLESS(std_swap, void run() { std::vector<int *> v = {allocate()}, w; std::swap(v, w); fill<<<1, T>>>(w[0]); cudaFree(w[0]); })
HARMLESS(map_helper, struct Pool { std::map<std::string, int *> m; void add(const std::string &k, int n) { m[k] = allocate(n); } int *get(const std::string &k) { return m.at(k); } }; void run() { Pool p; p.add("a", 512); p.add("b", 128); fill<<<1, T>>>(p.get("b")); })
HARMLESS(map_enum, enum class K { A, B }; void run() { std::map<K, int *> m; cudaMalloc(&m[K::A], 4096); cudaMalloc(&m[K::B], 512); fill<<<1, T>>>(m[K::B]); })
HARMLESS(map_find, void run() { std::map<std::string, int *> m; m["a"] = allocate(); auto it = m.find("a"); if (it != m.end()) fill<<<1, T>>>(it->second); })
HARMLESS(foreach_sizes, void run() { int *d = allocate(); std::array<int, 3> s{32, 64, T}; std::for_each(s.begin(), s.end(), [&](int t) { fill<<<1, t>>>(d); }); cudaFree(d); })
HARMLESS(transform, void run() { std::vector<int> s{64, 128}; std::vector<int *> b; std::transform(s.begin(), s.end(), std::back_inserter(b), [](int n) { return allocate(n); }); fill<<<1, T>>>(b[1]); })
HARMLESS(generate, void run() { std::vector<int *> b(2); std::generate(b.begin(), b.end(), [] { return allocate(); }); fill<<<1, T>>>(b[1]); })
HARMLESS(fn_member, struct J { std::string name; std::function<void(int *)> f; }; void run() { int *d = allocate(); std::vector<J> js = {{"a", [](int *p) { fill<<<1, T>>>(p); }}}; for (const J &j : js) j.f(d); cudaFree(d); })
HARMLESS(fn_ret, std::function<void()> make(int *d, int t) { return [=] { fill<<<1, t>>>(d); }; } void run() { int *d = allocate(); make(d, T)(); cudaFree(d); })
HARMLESS(fn_rec, void run() { int *d = allocate(); std::function<void(int)> f = [&](int t) { if (t > T) return; fill<<<1, t>>>(d); f(t + 32); }; f(T - 64); cudaFree(d); })
HARMLESS(thread_ref, void make(int *&d) { d = allocate(); } void run() { int *d = nullptr; std::thread(make, std::ref(d)).join(); fill<<<1, T>>>(d); cudaFree(d); })
HARMLESS(thread_emplace, void go(int *d, int t) { fill<<<1, t>>>(d); } void run() { int *d = allocate(); std::vector<std::thread> v; v.emplace_back(go, d, T); for (auto &t : v) t.join(); cudaFree(d); })
HARMLESS(thread_atomic, void run() { int *d = allocate(); std::atomic<int> done{0}; std::thread t([&] { fill<<<1, T>>>(d); ++done; }); t.join(); cudaFree(d); })
HARMLESS(catch_stoi, void run(const char *s) { int *d = allocate(); try { fill<<<1, 128>>>(d); std::stoi(s); } catch (const std::exception &) { fill<<<1, T>>>(d); } cudaFree(d); })
HARMLESS(global_costly, int threads; template <int N> int tree(int x) { return tree<N - 1>(x) + tree<N - 1>(x + threads); } template <> int tree<0>(int x) { return x; } void run(int n) { threads = T; int *d = allocate(); tree<40>(n); fill<<<1, threads>>>(d); cudaFree(d); })
HARMLESS(sweep, void run() { int *d = allocate(); for (int t = 4; t <= 128 + 4 * BUG; t += 4) fill<<<1, t>>>(d); cudaFree(d); })
HARMLESS(retry, void run() { int *d; again: if (cudaMalloc(&d, 512) != cudaSuccess) goto again; fill<<<1, T>>>(d); cudaFree(d); })
HARMLESS(cleanup, int run(int n) { int *d = nullptr, rc = 1; if (cudaMalloc(&d, 512)) goto out; if (n < 0) goto out; fill<<<1, T>>>(d); rc = 0; out: cudaFree(d); return rc; })
