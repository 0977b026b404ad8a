// From a compile command to a parsed unit.
#pragma once

#include "frontend/Unit.h"

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace cudatidy {

class Dependencies;

struct ParseOptions {
  std::string CudaPath; ///< `--cuda-path`; empty to search.
  /// Where precompiled headers are kept between runs; empty for no cache.
  std::string CacheDir;
  /// If set, receives every path that the unit's meaning depends on.
  Dependencies *Reads = nullptr;
  /// Instances of function templates to make, such as `scale<float, 4>`.
  std::vector<std::string> Instances;
  /// The files whose kernel templates get guessed instances if they have none.
  std::vector<std::string> GuessesIn;
};

/// Whether \p Command compiles its file as CUDA rather than as host code.
bool compilesCuda(const clang::tooling::CompileCommand &Command);

/// What the machine, not the files that are read, adds to the meaning of
/// \p Command: the toolkit, the system's folders and the environment.
std::string surroundingsOf(const clang::tooling::CompileCommand &Command,
                           const ParseOptions &Options);

/// Parses the file of an nvcc, Clang or host compiler command. Fails only when
/// no parse could be started; errors in the code are in the unit's views.
llvm::Expected<Unit> parseUnit(const clang::tooling::CompileCommand &Command,
                               const ParseOptions &Options);

} // namespace cudatidy
