// Puts a unit's parse errors into words.
#pragma once

#include "driver/Check.h"

namespace cudatidy {

/// Every view of \p U, the host's last.
std::vector<const View *> viewsOf(const Unit &U);

std::vector<MissingHeader> missingHeaders(const Job &Work,
                                          llvm::ArrayRef<ParseError> Errors);

/// The first of \p Errors, and the functions of \p U that they break.
std::vector<Problem> parseProblems(const Job &Work, const Unit &U,
                                   llvm::ArrayRef<ParseError> Errors);

/// Whether \p Errors only show that the header of \p Work is meant to be
/// included after something else.
bool needsIncluder(const Job &Work, llvm::ArrayRef<ParseError> Errors);

/// Drops what was found in, or rests on the declaration of, a function that a
/// missing header could have changed.
void dropUncertain(const Unit &U, std::vector<Finding> &Findings);

} // namespace cudatidy
