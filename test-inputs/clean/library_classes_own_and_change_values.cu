// What the C++ library does out of sight neither leaks a buffer nor leaves a stale size.
// gap: library-call
#include <cstdio>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

__global__ void fill(int *p) { p[threadIdx.x] = 1; }

// Right for at most 128 threads.
static void launch(int threads) {
  int *p;
  cudaMalloc(&p, 128 * sizeof(int));
  fill<<<1, threads>>>(p);
  cudaFree(p);
}

struct Buffer {
  int *data = nullptr;
  ~Buffer() { cudaFree(data); }
};

struct Restore {
  int *threads;
  ~Restore() { *threads = 128; }
};

void ownersRelease(int rounds) {
  for (int i = 0; i < rounds; ++i) {
    const auto shared = std::make_shared<Buffer>();
    cudaMalloc(&shared->data, 512);
    std::list<Buffer> list;
    list.emplace_back();
    cudaMalloc(&list.back().data, 512);
  }
}

void destructorsRun() {
  int first = 256, second = 256;
  {
    const auto shared = std::make_shared<Restore>();
    shared->threads = &first;
    std::list<Restore> list;
    list.emplace_back();
    list.back().threads = &second;
  }
  launch(first);
  launch(second);
}

void iteratorsWrite() {
  std::deque<int> sizes{256, 256};
  *(sizes.begin() + 1) = 128;
  launch(sizes[1]);
  std::map<std::string, int> named{{"a", 256}};
  for (auto &entry : named) entry.second = 128;
  launch(named["a"]);
}

void keysDiffer() {
  std::map<int, int> numbered{{1, 128}};
  numbered.insert({1, 256});
  launch(numbered[1]);
  std::map<std::string, int> named{{"a", 256}, {"ab", 128}};
  std::string key = "a";
  key += "b";
  launch(named[key]);
}

void reversed(int *other) {
  int *mine;
  cudaMalloc(&mine, 4);
  std::list<int *> buffers{mine, other};
  buffers.reverse();
  fill<<<1, 128>>>(buffers.front());
  cudaFree(mine);
}

void copiesCountApart() {
  std::function<int()> halve = [k = 256]() mutable { return k /= 2; };
  auto copy = halve;
  copy();
  launch(256 - halve());
}

void oneReadFillsTwoMembers(FILE *file) {
  struct { int width = 256, height = 256; } shape;
  fread(&shape.width, sizeof shape, 1, file);
  launch(shape.height);
}

void handlerReleasesWhatThereIs(int n) {
  int *first = nullptr, *second = nullptr;
  try {
    cudaMalloc(&first, 512);
    if (n < 0) throw std::invalid_argument("negative");
    cudaMalloc(&second, 512);
    cudaFree(first);
    cudaFree(second);
  } catch (...) {
    cudaFree(first);
    cudaFree(second);
    throw;
  }
}
