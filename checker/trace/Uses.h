// Every use that a host run makes of memory, streams and events, in one form.
#pragma once

#include "trace/HostRun.h"

namespace cudatidy {

struct Use {
  const Event *By = nullptr; ///< On the host.
  const Access *InKernel =
      nullptr;                ///< Set if `By` is a launch that accesses it.
  const Object *Of = nullptr; ///< Null for a null pointer.
  Term When;                  ///< Beyond the guard of `By`.
  Term Offset;
  Term Bytes; ///< Null where the use is not one known stretch.
  bool Writes = false;
  const Operand *AsOperand = nullptr; ///< Set if a library is given it.

  [[nodiscard]] Term guard() const { return both(By->Guard, When); }
};

/// In the order of the events. A release is not a use.
std::vector<Use> usesOf(const HostRun &Run);

/// Those of one event of \p Run. A callback's are the accesses that it makes.
std::vector<Use> usesOf(const HostRun &Run, const Event &E);

/// The stream that \p E puts work on; null if it puts none on any.
Term streamOf(const Event &E);

/// How many bytes from its start one side of a copy or a fill reaches.
inline Term reachOf(const Buffer &Side, Term Bytes, Term Rows) {
  if (!Side.Pitch)
    return Bytes;
  return Side.Pitch * ((Side.Skipped ? Rows + Side.Skipped : Rows) - 1) + Bytes;
}

/// Whether two GPUs are not shown to differ. A null one is not known.
inline bool mayBeSameDevice(Term A, Term B) {
  return !A || !B || !equal(A, B).isFalse();
}

/// The stream work that a graph may hold: the nodes, and all that is issued
/// while some stream is captured. execution/Graphs.h says which it is.
std::vector<const Event *> possiblyRecorded(const HostRun &Run);

/// Whether the call that \p O is local to has returned by the time of \p E.
bool hasExpired(const Object &O, const Event &E);

/// Whether \p O was registered before \p E, or went to code that may have done
/// so.
bool mayBeRegistered(const HostRun &Run, const Object &O, const Event &E);

/// The event that made \p O, or null.
const Allocation *allocationOf(const HostRun &Run, const Object &O);

/// The values of `cudaMemcpyKind`, less the default, as bits.
enum DirectionBit : uint8_t { ToDevice = 1, FromDevice = 2 };
/// The kind that \p Moved states; none for the default or an unknown one.
std::optional<int64_t> statedDirection(const Copy &Moved);

} // namespace cudatidy
