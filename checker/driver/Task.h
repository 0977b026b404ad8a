#pragma once

#include "driver/project/Plan.h"

namespace cudatidy {

/// A unit in the course of a run.
struct Task {
  Job Work;
  Config Configured;
  std::vector<std::pair<const Task *, const Link *>> Callers;
  bool Wanted = true; ///< Its findings are.
  bool Done = false;
  UnitResult Result;
  /// It or a caller was not checked in full, so it may lack findings.
  bool IsPartial = false;
  /// The callers' calls that are too many to follow.
  std::vector<ReportedGap> CallsLeftOut;
};

} // namespace cudatidy
