// NVIDIA's limits, by architecture and toolkit.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>

namespace cudatidy {

/// A compute capability, written as nvcc does: 86 is sm_86.
struct Arch {
  unsigned Number = 0;

  [[nodiscard]] std::string name() const;
  auto operator<=>(const Arch &) const = default;
};

/// An architecture as a command names it.
struct TargetArch {
  Arch Gpu;
  char Suffix = 0; ///< The 'a' of sm_90a or the 'f' of sm_100f.

  [[nodiscard]] std::string name() const;
  auto operator<=>(const TargetArch &) const = default;
};

/// Stands for a GPU that is not known: none has looser limits.
constexpr Arch RoomiestArch = {90};

struct ToolkitVersion {
  unsigned Major = 0;
  unsigned Minor = 0;

  auto operator<=>(const ToolkitVersion &) const = default;
};

/// In one machine.
constexpr int64_t MostGpus = 16;
constexpr int64_t WarpSize = 32;
constexpr int64_t MaxThreadsPerBlock = 1024;
constexpr std::array<int64_t, 3> MaxBlockExtent = {1024, 1024, 64};
constexpr std::array<int64_t, 3> MaxGridExtent = {2147483647, 65535, 65535};
constexpr int64_t KiB = 1024;
/// The memory of the largest GPU, a B300.
constexpr int64_t MostDeviceBytes = 288 * KiB * KiB * KiB;
constexpr int64_t MaxConstantBytes = 64 * KiB;
/// Static plus dynamic shared memory of a kernel that has not opted in to more.
constexpr int64_t DefaultSharedBytes = 48 * KiB;
constexpr int64_t AllocationAlignment = 256;

/// What one multiprocessor can hold.
struct Multiprocessor {
  int64_t Threads;
  int64_t Blocks;
  int64_t SharedBytes;
  int64_t SharedBytesPerBlock; ///< After opting in.
  int64_t ReservedSharedBytes; ///< Kept by the system for each block.
};

/// The figures of \p Target, or of the nearest older architecture on record.
Multiprocessor multiprocessorOf(Arch Target);

/// How many blocks a multiprocessor can hold, if registers allow.
struct Residency {
  int64_t Blocks;
  const char *Limit; ///< "threads", "blocks" or "shared memory".
};

Residency residencyOn(Arch Target, int64_t Threads, int64_t SharedBytes);

/// The limit on a kernel's `__shared__` variables of fixed size.
int64_t maxStaticSharedBytes(TargetArch Target);

int64_t maxParameterBytes(Arch Target, ToolkitVersion Toolkit);

/// What nvcc compiles for when the command names no architecture.
Arch defaultArch(ToolkitVersion Toolkit);

} // namespace cudatidy
