#include "target/Gpu.h"

namespace cudatidy {
namespace {

struct Row {
  unsigned Number;
  int64_t Threads, Blocks, SharedKiB, SharedKiBPerBlock;
};

// From the CUDA C++ Programming Guide, CCCL's arch_traits.h and the toolkit's
// cuda_occupancy.h.
constexpr auto Rows = std::to_array<Row>({
    {50, 2048, 32, 64, 48},    {52, 2048, 32, 96, 48},
    {53, 2048, 32, 64, 48},    {60, 2048, 32, 64, 48},
    {61, 2048, 32, 96, 48},    {62, 2048, 32, 64, 48},
    {70, 2048, 32, 96, 96},    {75, 1024, 16, 64, 64},
    {80, 2048, 32, 164, 163},  {86, 1536, 16, 100, 99},
    {87, 1536, 16, 164, 163},  {88, 1536, 16, 100, 99},
    {89, 1536, 24, 100, 99},   {90, 2048, 32, 228, 227},
    {100, 2048, 32, 228, 227}, {101, 1536, 24, 228, 227},
    {103, 2048, 32, 228, 227}, {110, 1536, 24, 228, 227},
    {120, 1536, 24, 100, 99},
});

/// Shared memory is given to a block in multiples of this.
int64_t sharedGranule(Arch Target) { return Target.Number >= 80 ? 128 : 256; }

} // namespace

std::string Arch::name() const { return "sm_" + std::to_string(Number); }

std::string TargetArch::name() const {
  return Suffix ? Gpu.name() + Suffix : Gpu.name();
}

Multiprocessor multiprocessorOf(Arch Target) {
  Row Found = Rows.front();
  for (const Row &R : Rows)
    if (R.Number <= Target.Number)
      Found = R;
  return {Found.Threads, Found.Blocks, Found.SharedKiB * KiB,
          Found.SharedKiBPerBlock * KiB, Target.Number >= 80 ? KiB : 0};
}

Residency residencyOn(Arch Target, int64_t Threads, int64_t SharedBytes) {
  const Multiprocessor Unit = multiprocessorOf(Target);
  const int64_t Warps = (Threads + WarpSize - 1) / WarpSize;
  Residency Result = {Unit.Threads / WarpSize / Warps, "threads"};
  if (Unit.Blocks < Result.Blocks)
    Result = {Unit.Blocks, "blocks"};
  const int64_t Granule = sharedGranule(Target);
  const int64_t Bytes = (SharedBytes + Unit.ReservedSharedBytes + Granule - 1) /
                        Granule * Granule;
  if (SharedBytes > 0 && Unit.SharedBytes / Bytes < Result.Blocks)
    Result = {Unit.SharedBytes / Bytes, "shared memory"};
  return Result;
}

int64_t maxStaticSharedBytes(TargetArch Target) {
  return Target.Suffix == 'a' ? multiprocessorOf(Target.Gpu).SharedBytesPerBlock
                              : DefaultSharedBytes;
}

int64_t maxParameterBytes(Arch Target, ToolkitVersion Toolkit) {
  if (Target.Number < 20)
    return 256;
  return Target.Number >= 70 && Toolkit >= ToolkitVersion{12, 1} ? 32764 : 4096;
}

Arch defaultArch(ToolkitVersion Toolkit) {
  return {Toolkit.Major >= 13 ? 75U : 52U};
}

} // namespace cudatidy
