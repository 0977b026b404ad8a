// Replays a fault's scenario once more, and keeps what leads up to the fault.
#pragma once

#include "findings/Evidence.h"
#include "verdict/KernelRun.h"

#include "llvm/ADT/MapVector.h"

namespace cudatidy {

/// One execution of an event by some threads of a block.
struct Occurrence {
  const Event *What = nullptr;
  Triple Block = {};
  LaneSet Who;
  int64_t Offset = NoValue; ///< Of an access or a barrier, in the first thread.
  int64_t Value = NoValue;  ///< A count, a parity or an id, likewise.
  std::optional<BarrierState> State; ///< Afterwards.
  Moment::Part Plays = Moment::Part::Context;
};

/// What the replayed blocks do with one object in global memory.
struct Usage {
  int64_t Reach = 0; ///< The end of the farthest access.
  TypeRef Element;
  /// What it must hold as the kernel starts, by offset. A pointer is a term.
  std::map<int64_t, Cell> Contents;
};

struct Recording {
  Triple Grid = {}; ///< As much of the launch's as `Memory` is good for.
  /// Waits, signals, and accesses to the fault's object, up to the fault.
  std::vector<Occurrence> History;
  /// The offset of the faulty access in each thread that makes it.
  std::vector<std::pair<int64_t, int64_t>> Offsets;
  llvm::MapVector<const Object *, Usage> Memory;
  int64_t DynamicReach = 0; ///< Likewise, of dynamic shared memory.
  bool Endless = false;     ///< Some loop never reaches its bound.
};

/// Whether \p F is a matter of warps with roles, and not of single threads.
bool isOfPipeline(const KernelRun &Run, const Fault &F);
/// Whether `OtherThread` of \p F means anything.
bool hasOtherThread(const Fault &F);

Recording record(const KernelRun &Run, const Fault &F);

} // namespace cudatidy
