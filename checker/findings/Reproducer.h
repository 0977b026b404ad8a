// A program that makes the launch of a finding's witness.
#pragma once

#include "findings/Finding.h"

#include "llvm/Support/Error.h"

namespace cudatidy {

/// Marks a folder that was made for reproducers. They include the project's
/// files, which a search for sources would then check through them.
constexpr llvm::StringLiteral ReproducersMark = ".cuda-tidy-reproducers";

/// A file name for \p F, without an extension, that is safe in a shell.
std::string stemOf(const Finding &F);

/// The text of `Stem.cu`. The error is a clause that says why there is none.
llvm::Expected<std::string> reproducerOf(const Finding &F,
                                         llvm::StringRef Stem);

/// Whether \p Text is that of a reproducer, and so may be replaced.
bool isReproducer(llvm::StringRef Text);

} // namespace cudatidy
