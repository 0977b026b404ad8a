// The programs that a compile command may start with.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudatidy {

enum class CompilerKind : uint8_t {
  Nvcc,
  /// Kokkos's script, which takes GCC's options and has nvcc compile all C++ as
  /// CUDA.
  NvccWrapper,
  /// nvc++, of NVIDIA's HPC SDK.
  Nvhpc,
  Other,
};

CompilerKind kindOfCompiler(llvm::StringRef Program);

/// Whether \p Program is named as compilers are.
bool isCompiler(llvm::StringRef Program);

/// Whether \p Word is a setting of the environment, or a program such as ccache
/// that runs the rest of its command.
bool precedesCompiler(llvm::StringRef Word);

} // namespace cudatidy
