// CUDA's specifiers for a parse that Clang believes to be plain C++.
//
// Clang's own CUDA mode overloads on execution space and rejects calls across
// sides; nvcc does neither. So that mode stays off, and the prelude spells each
// specifier as an attribute of ours that attaches Clang's usual CUDA attribute.
#pragma once

namespace cudatidy {

/// Makes the prelude's attributes known to Clang. Call it before any parse.
void registerSpecifiers();

} // namespace cudatidy
