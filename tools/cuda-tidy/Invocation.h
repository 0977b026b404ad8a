#pragma once

#include "driver/Run.h"
#include "driver/Shards.h"

namespace cudatidy {

enum class Action : uint8_t {
  Check,
  ListChecks,
  Explain,
  ExplainConfig,
  DumpConfig,
  VerifyConfig,
  WriteConfig,
  Serve,
};

enum class Format : uint8_t { Text, Json, Sarif, GitHub, Html };

/// What the command line asks for.
struct Invocation {
  Action Wanted = Action::Check;
  Request Files;
  ConfigSources Configuration;
  RunSettings Running;
  std::string ExplainedRule;
  std::string ExportFixes;
  std::string Baseline, NewBaseline, Depfile, ProfileFolder, Overlay;
  std::string Reproducers; ///< A folder.
  /// About flags that have no effect here.
  std::vector<std::string> Notices;
  std::optional<Shard> Part;
  Format Shape = Format::Text;
  bool AllowUnchecked = false;
  bool ShowGaps = false;
  bool FailOnGaps = false;
  bool Fix = false;
  bool Quiet = false;
};

/// Answers `--help` and `--version` itself, and exits. Call it once.
llvm::Expected<Invocation> parseCommandLine(llvm::ArrayRef<const char *> Words);

} // namespace cudatidy
