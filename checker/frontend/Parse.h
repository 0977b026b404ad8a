// From a compile command to a parsed unit.
#pragma once

#include "frontend/Unit.h"
#include "frontend/UnreadBodies.h"

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace cudatidy {

class Dependencies;
struct Compilation;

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
  BodyFilter ReadsBody = nullptr; ///< Null stands for all.
  /// The file is checked by itself, so it is likely to be edited and checked
  /// again, and is worth precompiled headers of its own.
  bool ExpectsEdits = false;
  /// The units of the run, whose common headers are precompiled once for all.
  llvm::ArrayRef<clang::tooling::CompileCommand> Peers;
  /// Runs a task in a process of its own, and gives nothing if that dies. The
  /// peers are read there, since any file may crash Clang.
  std::string (*Isolate)(llvm::function_ref<std::string()> Task) = nullptr;
};

/// Whether \p Command compiles its file as CUDA rather than as host code.
bool compilesCuda(const clang::tooling::CompileCommand &Command);

/// Reads \p Command, and finds its toolkit and its targets.
llvm::Expected<Compilation>
prepare(const clang::tooling::CompileCommand &Command,
        const ParseOptions &Options);

/// What the machine, not the files that are read, adds to the meaning of
/// \p Command: the toolkit, the system's folders and the environment.
std::string surroundingsOf(const clang::tooling::CompileCommand &Command,
                           const ParseOptions &Options);

/// Parses the file of an nvcc, Clang or host compiler command. Fails only when
/// no parse could be started; errors in the code are in the unit's views.
llvm::Expected<Unit> parseUnit(const clang::tooling::CompileCommand &Command,
                               const ParseOptions &Options);

} // namespace cudatidy
