// Places in the source as plain data.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace cudatidy {

struct Location {
  std::string File;       ///< Absolute.
  unsigned Line = 0;      ///< From 1.
  unsigned Column = 0;    ///< In bytes, from 1.
  unsigned EndColumn = 0; ///< Past the marked text, on the same line.
  std::string SourceLine;

  auto operator<=>(const Location &) const = default;
};

struct Note {
  Location At;
  std::string Message;
  bool ShowsSource = false; ///< Text output prints its line too.

  auto operator<=>(const Note &) const = default;
};

} // namespace cudatidy
