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
};

} // namespace cudatidy
