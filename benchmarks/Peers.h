// The commands with which other tools read a unit of the database.
#pragma once

#include "Measure.h"
#include "driver/Check.h"

namespace cudatidy::benchmark {

struct Peers {
  Command
      Nvcc; ///< As in the database, with the object file in a scratch folder.
  Command ClangTidy; ///< With `bugprone-*`, in its one pass.
  /// `clang -fsyntax-only`, for each pass that cuda-tidy needs.
  std::vector<Command> Parses;
};

llvm::Expected<Peers> peersOf(const Job &Unit, const std::string &Scratch);

} // namespace cudatidy::benchmark
