// A finding's witness as plain data: what to draw, and what to launch.
#pragma once

#include "findings/Location.h"

#include <array>
#include <vector>

namespace cudatidy {

/// Something that threads, warps or streams do on the way to a fault.
struct Moment {
  enum class Kind : uint8_t {
    Read,
    Write,
    Barrier,
    Signal,
    Wait,
    Other,
    Omitted, ///< Stands for those that are left out, and has no place.
  };
  enum class Part : uint8_t { Context, Counterpart, Fault };

  Kind Is = Kind::Other;
  Part Plays = Part::Context;
  std::vector<unsigned> Lanes; ///< Who does it, as indices.
  Location At;
  std::string Text;
  std::string State; ///< Of the barrier, afterwards.

  auto operator<=>(const Moment &) const = default;
};

/// Where each thread of one block makes the faulty access.
struct Spread {
  /// Consecutive threads whose offsets are evenly spaced.
  struct Stretch {
    int64_t Thread = 0, Count = 0, Offset = 0, Stride = 0;

    auto operator<=>(const Stretch &) const = default;
  };

  std::string Array;
  int64_t ElementBytes = 1, Width = 1;
  int64_t Bound = -1; ///< In bytes; negative if not known.
  std::string BoundText;
  /// If that is the fault: what the access needs, and an offset that has it.
  int64_t Alignment = 1, Aligned = 0;
  bool NotLaunched = false; ///< The block is one that the grid lacks.
  int64_t Thread = 0;       ///< The one that the finding names.
  std::vector<Stretch> Stretches;

  auto operator<=>(const Spread &) const = default;
};

/// A scalar in an argument or a buffer.
struct Datum {
  int64_t Offset = 0, Bytes = 0;
  int64_t Bits = 0;    ///< For a pointer, its offset in the buffer.
  int64_t Buffer = -1; ///< What it points into, as an index.

  auto operator<=>(const Datum &) const = default;
};

/// An argument of the kernel, or memory that it reaches.
struct Region {
  std::string Name, Type;
  int64_t Bytes = 0;
  std::string Value;  ///< Of an argument, in words.
  std::string Symbol; ///< Of a device variable, as code would name it.
  bool SizeIsAssumed = false;
  /// The size of its elements, if they are `float` or `double`.
  int64_t FloatBytes = 0;
  std::vector<Datum> Contents; ///< Those that matter.

  auto operator<=>(const Region &) const = default;
};

struct LaunchSetup {
  std::string Kernel; ///< The instance; empty for a fault of the host.
  std::array<int64_t, 3> Grid = {}, Block = {}, Cluster = {};
  int64_t SharedBytes = 0; ///< Dynamic.
  bool Cooperative = false;
  std::vector<Region> Arguments, Buffers;

  auto operator<=>(const LaunchSetup &) const = default;
};

/// What a program needs, beyond the launch, to show the fault on a GPU.
struct Recipe {
  std::string Obstacle; ///< Why there can be none; empty if there can.
  std::string Source;   ///< The unit's file.
  std::vector<std::string> Flags; ///< For nvcc.
  std::string Function;           ///< An expression for the kernel.
  std::string Tool;               ///< Of compute-sanitizer; empty if none.
  std::string Expected;
  bool MayHang = false;
  std::array<int64_t, 3> Grid = {}; ///< The part of it that the fault needs.

  auto operator<=>(const Recipe &) const = default;
};

struct Evidence {
  enum class Picture : uint8_t { None, Extent, Threads, Pipeline, Streams };

  Picture Shape = Picture::None;
  LaunchSetup Launched;
  std::vector<Note> Path; ///< From the host to the fault.
  std::vector<std::string> Lanes;
  std::vector<Moment> Moments; ///< In the order of one schedule.
  Spread Touched;
  Recipe Rerun;

  auto operator<=>(const Evidence &) const = default;
};

} // namespace cudatidy
