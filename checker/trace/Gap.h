#pragma once

#include "frontend/Place.h"

#include <string>

namespace cudatidy {

struct CallSite;

/// A place where the analysis gave up or blunted itself, so that a fault could
/// hide. It is made at the one spot that gives up. An unknown size or value is
/// not a gap.
struct Gap {
  /// findings/GapText.cpp puts each into words.
  enum class Kind : uint8_t {
    // While code is evaluated.
    Unparsed,
    NoInstance,
    OverBudget,
    CostlyCall,
    Recursion,
    OpaqueCall,
    IndirectCall,
    LibraryCall,
    Variadic,
    Assembly,
    TensorMap,
    Statement,
    Goto,
    Handler,
    UnsettledLoop,
    UnseenKernel,
    DeviceLaunch,
    ManyLaunches,
    ManyCalls,
    // While a kernel is replayed.
    NoScenario,
    ReplayBudget,
    LongLoop,
    Unreached,
    Untracked,
    Protocol,
    Synchronisation,
    Unjudged,
    // While the host is judged.
    AssumedWait,
    AssumedOptIn,
    ManyOperations,
    SolverBudget,
  };

  Kind Is = Kind::OverBudget;
  Place At;
  const CallSite *Via = nullptr;
  std::string Subject; ///< The name of what was not followed, if it has one.
};

} // namespace cudatidy
