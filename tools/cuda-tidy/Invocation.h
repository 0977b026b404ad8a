#pragma once

#include "driver/Run.h"

namespace cudatidy {

enum class Action : uint8_t {
  Check,
  ListChecks,
  Explain,
  DumpConfig,
  VerifyConfig,
};

/// What the command line asks for.
struct Invocation {
  Action Wanted = Action::Check;
  Request Files;
  ConfigSources Configuration;
  RunSettings Running;
  std::string ExplainedRule;
  std::string ExportFixes;
  bool Fix = false;
  bool Quiet = false;
};

/// Answers `--help` and `--version` itself, and exits. Call it once.
llvm::Expected<Invocation> parseCommandLine(llvm::ArrayRef<const char *> Words);

} // namespace cudatidy
