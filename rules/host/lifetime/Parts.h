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

/// Reports releases that are repeated, or by the wrong function.
void checkReleases(const HostRun &Run, const Releases &All, Reporter &Report);
/// Reports uses before allocation and after release.
void checkUses(const HostRun &Run, const Releases &All, Reporter &Report);
void checkLeaks(const HostRun &Run, const Releases &All, Reporter &Report);

} // namespace cudatidy
