// The headers that are built into the program.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudatidy {

/// Stands for the `cuda_runtime.h` that nvcc includes before every file.
constexpr llvm::StringLiteral PreludePath = "/cuda-tidy-builtin/prelude.h";
/// Searched last, for headers that the host compiler has and Clang may lack.
constexpr llvm::StringLiteral FallbackIncludeDir = "/cuda-tidy-builtin/include";

struct BuiltinHeader {
  llvm::StringLiteral Path;
  llvm::StringLiteral Text;
};

llvm::ArrayRef<BuiltinHeader> builtinHeaders();

} // namespace cudatidy
