// Instances of templates that the code itself does not make.
#pragma once

#include "frontend/Unit.h"

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class Decl;
} // namespace clang

namespace cudatidy {

class Session;

/// What the project declares outside classes and functions. It may lack the
/// templates that neither are kernels nor launch one.
std::vector<clang::Decl *> declarationsOf(const View &V);
/// Those of them that define kernel templates.
std::vector<const clang::FunctionTemplateDecl *>
kernelTemplatesOf(const View &V);
/// Whether \p Template is a kernel, or launches one.
bool leadsToKernel(const clang::FunctionTemplateDecl &Template);

/// Code that makes each of \p Wanted, such as `scale<float, 4>`, whose template
/// the unit has.
std::string instantiationsOf(llvm::ArrayRef<std::string> Wanted,
                             const Session &S);
/// The functions that that code has made, once it is parsed.
std::vector<View::Instance> instancesOf(llvm::ArrayRef<std::string> Wanted,
                                        const Session &S);

/// Lets later instances declare the `extern` arrays of \p Made with other
/// types, as they could if each were compiled by itself.
void hideExternArrays(const clang::Decl &Made);

/// Tries plausible arguments for the templates in \p Files that lead to a
/// kernel and have no instance, and adds to \p Result those that compile. The
/// parse of \p S is over.
void guessInstances(Session &S, llvm::ArrayRef<std::string> Files,
                    View &Result);

} // namespace cudatidy
