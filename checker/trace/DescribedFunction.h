#pragma once

#include <string>

namespace cudatidy {

/// A project's own row of the table of calls.
struct DescribedFunction {
  std::string Name; ///< Of a function or a macro.
  std::string Does;
};

} // namespace cudatidy
