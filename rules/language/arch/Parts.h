// The parts of cuda-arch-in-host-code.
#pragma once

#include "findings/Reporter.h"
#include "frontend/Unit.h"

namespace cudatidy {

class HostRun;

/// A stretch of a file, in terms that every view shares.
struct Span {
  Location Begin;
  Location End;

  static Span of(const Place &Tokens);
  [[nodiscard]] bool contains(const Location &At) const;
};

inline constexpr llvm::StringLiteral AskAtRunTime =
    "ask the GPU at run time, with cudaDeviceGetAttribute and "
    "cudaDevAttrComputeCapabilityMajor";

/// Reports conditionals in host functions, and returns the ones reported.
std::vector<Span> checkHostBranches(const Unit &U, Reporter &Report);

/// Reports launches that only a device pass sees, outside \p Reported.
void checkLostLaunches(const Unit &U, llvm::ArrayRef<Span> Reported,
                       Reporter &Report);

/// Reports names that only a device pass declares and the host pass needs.
void checkHostErrors(const Unit &U, Reporter &Report);

/// Compares the kernels and device variables of the passes.
void checkEntities(const Unit &U, Reporter &Report);

/// Compares the launches of \p Run with those that the device pass would make.
void checkLaunchValues(const HostRun &Run, Reporter &Report);

} // namespace cudatidy
