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

  [[nodiscard]] Term guard() const { return both(By->Guard, When); }
};

/// In the order of the events. A release is not a use.
std::vector<Use> usesOf(const HostRun &Run);

/// The stream that \p E puts work on; null if it puts none on any.
Term streamOf(const Event &E);

/// How many bytes from its start one side of a copy or a fill reaches.
inline Term reachOf(const Buffer &Side, Term Bytes, Term Rows) {
  return Side.Pitch ? Side.Pitch * (Rows - 1) + Bytes : Bytes;
}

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
