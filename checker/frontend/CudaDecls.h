// What CUDA's specifiers say of a declaration. Ask here rather than reading
// attributes: the front end spells some of them differently from Clang.
#pragma once

#include <cstdint>

namespace clang {
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace cudatidy {

enum class Storage : uint8_t { Plain, Device, Constant, Shared, Managed };

/// The memory space specifier of \p Var.
Storage storageOf(const clang::VarDecl &Var);

/// Whether \p Var is an `extern __shared__` array, which the launch sizes.
bool isDynamicShared(const clang::VarDecl &Var);

enum class Execution : uint8_t { Host, Device, HostDevice, Kernel };

/// The execution space of \p Function. Lambdas and members that Clang makes
/// callable from both sides count as `HostDevice`.
Execution executionOf(const clang::FunctionDecl &Function);

/// Whether some declaration of \p Function spells out its execution space.
/// Tells `__host__ __device__` from a plain lambda or `constexpr` function.
bool hasExecutionSpecifier(const clang::FunctionDecl &Function);

} // namespace cudatidy
