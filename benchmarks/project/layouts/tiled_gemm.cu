#include "common.cuh"

#include <tile/atoms.cuh>

using namespace tile;

// C = A * transpose(B), all column-major, in whole tiles.
template <class T, int Rows, int Columns, int Depth>
__global__ void __launch_bounds__(256) tiledGemm(const T *a, const T *b, float *c, int m, int n, int k) {
  __shared__ T stagedA[Rows * Depth], stagedB[Columns * Depth];
  constexpr Tuple<Int<Rows>, Int<Depth>> shapeA;
  constexpr Tuple<Int<Columns>, Int<Depth>> shapeB;
  const auto sharedA = tensor(stagedA, shapeA, columnMajor(shapeA));
  const auto sharedB = tensor(stagedB, shapeB, columnMajor(shapeB));

  const int thread = threadIdx.x, row = blockIdx.x * Rows, column = blockIdx.y * Columns;
  constexpr Tuple<Int<32>, Int<8>> loaders;
  constexpr Tuple<Int<16>, Int<1>> readers;
  const auto loader = tuple(thread % 32, thread / 32);

  using Product = Atom<T, Rows / 16, Columns / 16, Depth>;
  float sums[Rows * Columns / 256] = {};
  const auto fragment = tensor(sums, typename Product::Shape{}, columnMajor(typename Product::Shape{}));
  for (int step = 0; step < k; step += Depth) {
    copy(shareOf(tensor(a + row + step * m, shapeA, tuple(Int<1>{}, m)), loaders, loader),
         shareOf(sharedA, loaders, loader));
    copy(shareOf(tensor(b + column + step * n, shapeB, tuple(Int<1>{}, n)), loaders, loader),
         shareOf(sharedB, loaders, loader));
    __syncthreads();
    Product::multiply(shareOf(sharedA, readers, tuple(thread % 16, Int<0>{})),
                      shareOf(sharedB, readers, tuple(thread / 16, Int<0>{})), fragment);
    __syncthreads();
  }
  const auto result = tensor(c + row + column * m, Tuple<Int<Rows>, Int<Columns>>{}, tuple(Int<1>{}, m));
  copy(fragment, shareOf(result, Tuple<Int<16>, Int<16>>{}, tuple(thread % 16, thread / 16)));
}

std::vector<float> multiplyTiles(const std::vector<__half> &a, const std::vector<__half> &b, int m, int n, int k) {
  if (m % 64 != 0 || n % 64 != 0 || k % 8 != 0) throw std::invalid_argument("not whole tiles");
  Buffer<__half> da(a), db(b);
  Buffer<float> dc(size_t(m) * n);
  tiledGemm<__half, 64, 64, 8><<<dim3(m / 64, n / 64), 256>>>(da.get(), db.get(), dc.get(), m, n, k);
  return dc.download();
}
