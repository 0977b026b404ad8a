// Divides a run among machines that do not talk to each other.
#pragma once

#include "driver/project/Plan.h"

namespace cudatidy {

struct Shard {
  /// Reads "I/N", where I counts from 1.
  static llvm::Expected<Shard> parse(llvm::StringRef Text);

  unsigned Index = 0; ///< From 0.
  unsigned Count = 1;
};

/// A guess at how long \p File takes, in bytes of plain code. It rests on the
/// file's content alone, so that all machines agree.
size_t weightOf(const std::string &File);

/// Leaves in \p Work the units of \p Part, and those that call them.
void keepShard(Plan &Work, Shard Part);

} // namespace cudatidy
