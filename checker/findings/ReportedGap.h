#pragma once

#include "findings/Finding.h"

namespace cudatidy {

/// A place where the analysis gave up or blunted itself, so that a fault could
/// hide, as plain data for the output.
struct ReportedGap {
  Location At;
  std::string Function; ///< The kernel or host function that it bears on.
  std::string Kind;     ///< A stable name, such as "opaque-call".
  std::string Reason;   ///< A clause, in lower case.
  std::string Advice;   ///< What the user can do; empty if nothing.

  auto operator<=>(const ReportedGap &) const = default;
};

} // namespace cudatidy
