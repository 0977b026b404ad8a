// The parts of cuda-dynamic-constant that the declarations alone decide.
#pragma once

#include "findings/Reporter.h"
#include "frontend/Unit.h"

namespace cudatidy {

/// Checks the bounds, definitions and total size of the `__constant__`
/// variables of \p V, and device code that assigns to one by name.
void checkConstantDeclarations(const Unit &U, const View &V, Reporter &Report);

} // namespace cudatidy
