// From the files and folders that a user names to the units to check.
#pragma once

#include "driver/project/Inference.h"

namespace cudatidy {

/// Why files are named.
enum class Naming : uint8_t {
  ToCheck,
  /// They have changed: check all that they bear on, which may be nothing.
  Changed,
  /// Those that have nothing to do with CUDA are to be skipped.
  IfCuda,
};

struct Request {
  std::vector<std::string> Paths; ///< None means the whole project.
  std::string BuildPath;          ///< `-p`
  /// What follows `--`, which takes the place of any database.
  std::optional<std::vector<std::string>> Flags;
  Naming Reason = Naming::ToCheck;
  std::string CudaPath;
  std::string CacheDir; ///< Empty for no cache.
};

/// One job appears to call functions that another defines.
struct Link {
  /// By name, with whether just one file defines that name.
  using Functions = std::map<std::string, bool>;

  size_t Caller, Callee;
  Functions Called;
};

struct Plan {
  std::vector<Job> Jobs;
  std::vector<Link> Links; ///< They form no cycle.
  Inferred Guessed;
  /// Headers by themselves, each checked only if the job that appears to
  /// include it turns out not to.
  std::vector<Job> Fallbacks;
  /// What was guessed, for the user to know.
  std::vector<std::string> Notices;
  /// It is no mistake if there is nothing to check.
  bool MayBeEmpty = false;
};

/// Fails if a database cannot be read, or if there is nothing to check.
llvm::Expected<Plan> makePlan(const Request &Asked);

} // namespace cudatidy
