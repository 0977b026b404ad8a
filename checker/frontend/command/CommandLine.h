// Reads the command lines of nvcc, Clang and host compilers.
#pragma once

#include "target/Gpu.h"

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace cudatidy {

/// An architecture to compile for.
struct TargetArch {
  Arch Gpu;
  char Suffix = 0; ///< The 'a' of sm_90a or the 'f' of sm_100f.
};

/// What a command says that bears on the meaning of its file. Paths are
/// absolute.
struct CommandLine {
  std::string Directory;
  std::string File;
  std::string Compiler;     ///< As written, without any launcher.
  std::string HostCompiler; ///< `-ccbin`
  std::string CudaPath;     ///< Clang's `--cuda-path`
  std::string Standard;     ///< "c++17"; empty for the default.
  bool IsCuda = false;
  bool IsC = false;
  /// Macros, include folders and language options, as Clang spells them.
  std::vector<std::string> Flags;
  std::vector<std::string> IncludeDirs;
  std::vector<std::string> ProjectDirs; ///< Those that are not the system's.
  std::vector<std::string> ForcedIncludes;
  std::vector<std::string> OptionsFiles;
  /// "sm_80", "compute_90a", "all" and so on.
  std::vector<std::string> ArchNames;
  bool Relocatable = false;
  bool RelaxedConstexpr = false;
  bool ExtendedLambda = false;
  bool PerThreadStream = false;
};

llvm::Expected<CommandLine>
readCommandLine(const clang::tooling::CompileCommand &Command);

/// \p Text as a shell would split it.
std::vector<std::string> splitWords(llvm::StringRef Text);

/// The targets that \p ArchNames stand for, lowest first and never none.
llvm::Expected<std::vector<TargetArch>>
targetsOf(llvm::ArrayRef<std::string> ArchNames, ToolkitVersion Toolkit);

} // namespace cudatidy
