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
};

struct StreamHazards {
  /// Also, with `Of` the event, a time that is read before its event is
  /// reached.
  std::vector<Hazard> Hazards;
  std::vector<Gap> Gaps;
};

StreamHazards hazardsOf(const HostRun &Run);

} // namespace cudatidy
