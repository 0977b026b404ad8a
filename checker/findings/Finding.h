// A finding as plain data, which outlives the unit that it came from.
#pragma once

#include "findings/Evidence.h"

namespace cudatidy {

enum class Level : uint8_t {
  Error,    ///< Happens whenever the code runs.
  Warning,  ///< Happens in a case that the code itself provides for.
  Possible, ///< Needs an unlucky unknown; shown only with `--possible`.
};

/// Replaces a range of bytes of a file.
struct Edit {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;

  auto operator<=>(const Edit &) const = default;
};

struct Finding {
  Location At;
  std::string Rule;
  Level Severity = Level::Error;
  std::string Message;
  std::vector<Note> Notes;
  /// Together, an edit that is certain to be right.
  std::vector<Edit> Fix;
  /// A warning that `WarningsAsErrors` makes an error.
  bool Promoted = false;
  /// Where the fault lies in the helpers that are called at `At`. A `NOLINT`
  /// comment or a baseline's entry for one of these covers the finding too.
  std::vector<Location> InHelpers;
  /// The kernel that has the fault, without template arguments; empty for a
  /// fault of the host or of a declaration. Two kernels give two findings.
  std::string Kernel;
  Evidence Shown; ///< Empty unless it has a picture.
  /// For one that is only possible, the largest size in its witness.
  int64_t BreaksAt = 0;

  [[nodiscard]] bool isError() const {
    return Promoted || Severity == Level::Error;
  }
  auto operator<=>(const Finding &) const = default;
};

} // namespace cudatidy
