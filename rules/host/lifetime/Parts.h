// The parts of cuda-allocation-lifetime.
#pragma once

#include "support/HostNotes.h"

namespace cudatidy {

/// A release of one of the objects that a pointer may lead to.
struct Released {
  const Release *By;
  Target What;

  [[nodiscard]] Term guard() const { return both(By->Guard, What.Condition); }
};

/// In order.
using Releases = std::vector<Released>;

Releases releasesOf(const HostRun &Run);

/// Whether code out of sight may allocate \p R's memory again before \p Later,
/// as a graph does each time that it is launched.
bool mayBeRevived(const HostRun &Run, const Released &R, const Event &Later);

/// Reports releases that are repeated, or by the wrong function.
void checkReleases(const HostRun &Run, const Releases &All, Reporter &Report);
/// Reports uses before allocation and after release.
void checkUses(const HostRun &Run, const Releases &All, Reporter &Report);
void checkLeaks(const HostRun &Run, const Releases &All, Reporter &Report);

} // namespace cudatidy
