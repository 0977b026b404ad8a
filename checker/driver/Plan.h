// From the files and folders that a user names to the units to check.
#pragma once

#include "driver/Check.h"

namespace cudatidy {

/// Why files are named.
enum class Naming : uint8_t {
  ToCheck,
  /// They have changed: check all that they bear on, which may be nothing.
  Changed,
  /// They are open in an editor, and may have nothing to do with CUDA.
  Open,
};

struct Request {
  std::vector<std::string> Paths; ///< None means the whole project.
  std::string BuildPath;          ///< `-p`
  /// What follows `--`, which takes the place of any database.
  std::optional<std::vector<std::string>> Flags;
  Naming Reason = Naming::ToCheck;
};

struct Plan {
  std::vector<Job> Jobs;
  /// Headers by themselves, each checked only if no job turns out to include
  /// it.
  std::vector<Job> Fallbacks;
  /// What was guessed, for the user to know.
  std::vector<std::string> Notices;
  /// It is no mistake if there is nothing to check.
  bool MayBeEmpty = false;
};

/// Fails if a database cannot be read, or if there is nothing to check.
llvm::Expected<Plan> makePlan(const Request &Asked);

} // namespace cudatidy
