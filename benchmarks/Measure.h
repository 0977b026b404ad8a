// Runs programs, and notes their time and memory.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace cudatidy::benchmark {

using Words = std::vector<std::string>;

struct Command {
  std::string Folder;
  Words Line;
};

struct Cost {
  double Seconds = 0;    ///< By the clock.
  double CpuSeconds = 0; ///< Of all its processes, the kernel's share included.
  double Mebibytes = 0;  ///< The peak of the largest process.
  int Status = 0;        ///< The highest.
};

/// Returns the process. \p Channel, if given, is its standard input and output.
int start(Command What, int Channel = -1);

/// Runs \p Commands, \p Parallel at a time, with their output discarded.
Cost measure(llvm::ArrayRef<Command> Commands, unsigned Parallel = 1);

double median(std::vector<double> Values);

} // namespace cudatidy::benchmark
