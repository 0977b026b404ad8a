// Works out which stream work is certain to be done at each point of a host
// run.
#pragma once

#include "trace/Uses.h"

namespace cudatidy {

/// Two uses of the same bytes, one a write, that may overlap in time.
struct Hazard {
  Use Pending; ///< On a stream.
  Use Next;    ///< By the host, or on another stream.
  bool InNextRound = false;
  /// The launch of the graph that `Pending` is a node of, if it is one.
  const GraphStep *InGraph = nullptr;
  /// A wait between the two that would have done, on the right GPU.
  const Wait *Misplaced = nullptr;
};

/// Whether one of the two allocates or releases the memory.
inline bool isOfLifetime(const Hazard &H) {
  return llvm::isa<Allocation>(H.Pending.By) || llvm::isa<Release>(H.Next.By);
}

struct StreamHazards {
  /// Also, with `Of` the event, a time that is read before its event is
  /// reached.
  std::vector<Hazard> Hazards;
  /// The uses by callbacks of variables that are gone before any wait.
  std::vector<Use> Outlived;
  std::vector<Gap> Gaps;
};

StreamHazards hazardsOf(const HostRun &Run);

} // namespace cudatidy
