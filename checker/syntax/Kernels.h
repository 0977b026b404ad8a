// Kernels as declarations.
#pragma once

#include <string>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
class FunctionTemplateDecl;
} // namespace clang

namespace cudatidy {

/// With its namespace and its template arguments.
std::string instanceName(const clang::FunctionDecl &Kernel);

/// The kernel templates that the project's code defines.
std::vector<const clang::FunctionTemplateDecl *>
kernelTemplatesOf(const clang::ASTContext &Context);

} // namespace cudatidy
