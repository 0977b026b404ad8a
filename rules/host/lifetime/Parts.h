// The parts of cuda-allocation-lifetime.
#pragma once

#include "execution/Graphs.h"
#include "support/HostNotes.h"

namespace cudatidy {

/// A release of one of the objects that a pointer may lead to.
struct Released {
  const Release *By;
  Target What;
  /// The capture or the node that it is part of, if it is a graph's.
  const GraphStep *In = nullptr;

  [[nodiscard]] Term guard() const { return both(By->Guard, What.Condition); }
};

/// In order.
using Releases = std::vector<Released>;

Releases releasesOf(const HostRun &Run, const Graphs &Recordings);

/// Whether code out of sight may allocate \p R's memory again before \p Later,
/// as a graph does each time that it is launched.
bool mayBeRevived(const HostRun &Run, const Released &R, const Event &Later);

/// Reports releases that are repeated, or by the wrong function.
void checkReleases(const HostRun &Run, const Releases &All, Reporter &Report);
/// Reports uses before allocation and after release.
void checkUses(const HostRun &Run, const Graphs &Recordings,
               const Releases &All, Reporter &Report);
/// Reports uses that nothing orders after the allocation and before the
/// release.
void checkOrder(const HostRun &Run, Reporter &Report);
void checkLeaks(const HostRun &Run, const Releases &All, Reporter &Report);

} // namespace cudatidy
