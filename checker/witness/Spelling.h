// Names declarations as code at the end of their file would.
#pragma once

#include <string>

namespace clang {
class FunctionDecl;
class NamedDecl;
} // namespace clang

namespace cudatidy {

std::string spellName(const clang::NamedDecl &D);

/// An expression for the address of \p Kernel; empty if there is none.
std::string spellKernel(const clang::FunctionDecl &Kernel);

} // namespace cudatidy
