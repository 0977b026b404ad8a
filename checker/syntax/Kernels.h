// Kernels as declarations.
#pragma once

#include <string>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudatidy {

/// With its namespace and its template arguments.
std::string instanceName(const clang::FunctionDecl &Kernel);

} // namespace cudatidy
