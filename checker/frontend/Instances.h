// Instances of templates that the code itself does not make.
#pragma once

#include "frontend/Unit.h"

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class Decl;
} // namespace clang

namespace cudatidy {

class Session;

/// The function templates that the project defines outside classes.
std::vector<const clang::FunctionTemplateDecl *>
functionTemplatesOf(const clang::ASTContext &Context);
/// Those of them that are kernels.
std::vector<const clang::FunctionTemplateDecl *>
kernelTemplatesOf(const clang::ASTContext &Context);

/// Code that makes each of \p Wanted, such as `scale<float, 4>`, whose template
/// the unit has.
std::string instantiationsOf(llvm::ArrayRef<std::string> Wanted,
                             const clang::ASTContext &Context);
/// The functions that that code has made, once it is parsed.
std::vector<View::Instance> instancesOf(llvm::ArrayRef<std::string> Wanted,
                                        const clang::ASTContext &Context);

/// Lets later instances declare the `extern` arrays of \p Made with other
/// types, as they could if each were compiled by itself.
void hideExternArrays(const clang::Decl &Made);

/// Tries plausible arguments for the templates in \p Files, of kernels and of
/// functions that launch one, that have no
/// instance, and adds to \p Result those that compile. \p Roots is where the
/// parse, which is over, puts what Clang instantiates.
void guessInstances(Session &S, const std::vector<clang::Decl *> &Roots,
                    llvm::ArrayRef<std::string> Files, View &Result);

} // namespace cudatidy
