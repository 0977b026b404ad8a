// nvcc takes more for a constant bound than the standard does: arithmetic on a
// `const float`, or a static member that is named through an object.
#pragma once

namespace clang {
class VarDecl;
} // namespace clang

namespace cudatidy {

/// Gives \p Var a fixed size, if Clang took it for an array of variable length
/// and yet can work out every bound.
void foldArrayBounds(clang::VarDecl &Var);

} // namespace cudatidy
