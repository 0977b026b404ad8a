// Reads the command lines of nvcc, Clang and host compilers.
#pragma once

#include "frontend/command/Compilers.h"
#include "frontend/command/Targets.h"

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace cudatidy {

/// What a command says that bears on the meaning of its file. Paths are
/// absolute.
struct CommandLine {
  std::string Directory;
  std::string File;
  std::string Compiler;     ///< As written, without any launcher.
  std::string HostCompiler; ///< `-ccbin`
  std::string CudaPath;     ///< Clang's `--cuda-path`
  std::string Standard;     ///< "c++17"; empty for the default.
  CompilerKind Driver = CompilerKind::Other;
  bool IsCuda = false;
  bool IsC = false;
  /// Macros, include folders and language options, as Clang spells them.
  std::vector<std::string> Flags;
  std::vector<std::string> IncludeDirs;
  std::vector<std::string> ProjectDirs; ///< Those that are not the system's.
  std::vector<std::string> ForcedIncludes;
  std::vector<std::string> OptionsFiles;
  /// The words that came from `NVCC_APPEND_FLAGS` and its like.
  std::vector<std::string> FromEnvironment;
  std::vector<ArchRequest> Archs;
  bool DeviceOnly = false; ///< `-ptx`, `-cubin`, `-fatbin`
  bool Optimizes = false;
  bool Relocatable = false;
  bool RelaxedConstexpr = false;
  bool ExtendedLambda = false;
  bool PerThreadStream = false;
};

llvm::Expected<CommandLine>
readCommandLine(const clang::tooling::CompileCommand &Command);

/// \p Text as a shell would split it.
std::vector<std::string> splitWords(llvm::StringRef Text);

} // namespace cudatidy
