// The compiler options that matter to a parse, and how each is written.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace cudatidy {

enum class Effect : uint8_t {
  Skip,     ///< Listed only because its value could pass for an option.
  Keep,     ///< Clang reads it as it is.
  KeepPath, ///< The same, with a value that is a path.
  Machine,  ///< Kept if it is for this machine's kind of processor.
  Rewrite,  ///< It stands for the options of its value.
  Optimize,
  Define,
  Undefine,
  IncludeDir,
  SystemIncludeDir,
  ForcedInclude,
  Standard,
  Language,
  HostOptions,
  PreprocessorOptions,
  OptionsFile,
  HostCompiler,
  CudaPath,
  Architecture,
  FallbackArchitecture,
  Code,
  GenerateCode,
  GpuOptions,
  CudaMode,
  HostOnly,
  DeviceOnly,
  Relocatable,
  RelaxedConstexpr,
  ExtendedLambda,
  DefaultStream,
};

/// One option of a command line, with its value.
struct Option {
  Effect Does = Effect::Skip;
  llvm::StringRef Name;
  llvm::StringRef Value;
  bool IsList = false;     ///< nvcc splits the value at commas.
  bool LacksValue = false; ///< The command ends where the value should be.
};

/// Takes the first option and its value off \p Words. Anything unknown comes
/// back as `Effect::Skip`.
Option takeOption(llvm::ArrayRef<std::string> &Words);

/// \p Word with a dash if it is an option of MSVC's that matters, such as
/// `/DNAME`, and not a path, such as `/Data`.
std::string withoutSlash(llvm::StringRef Word);

/// Whether Clang knows the processor or instruction set of an `-m` option.
bool suitsThisMachine(llvm::StringRef Option);

/// Splits one of nvcc's lists at the commas that are not quoted or escaped.
std::vector<std::string> splitList(llvm::StringRef List);

} // namespace cudatidy
