#pragma once

#include <cstdint>

namespace cudatidy {

/// When a fault happens.
enum class Certainty : uint8_t {
  Always,    ///< Whenever the code runs.
  Sometimes, ///< In a case that the code itself provides for.
  Possible,  ///< For some values of what is out of sight.
};

} // namespace cudatidy
