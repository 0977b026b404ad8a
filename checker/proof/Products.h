// To the solver a product of unknowns is a number of its own. These are the
// facts about products that an index such as `row * width + column` needs.
#pragma once

#include "logic/Term.h"

namespace cudatidy {

/// \p Known, and what follows from it about the products in \p Offset.
Term withProducts(Term Known, Term Offset);

} // namespace cudatidy
