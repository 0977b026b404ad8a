// Which units call which, guessed from their tokens. A guess costs time but
// never a wrong result: calls are matched to definitions by their symbols.
#pragma once

#include "driver/project/Includes.h"
#include "driver/project/Plan.h"

namespace cudatidy {

/// Whether another unit may have something to tell \p Work, as its caller or
/// its callee.
bool mayHaveCallers(const Job &Work, IncludeScanner &Scanner);

/// Fills in the links of \p Work, and adds those of \p Others that call its
/// jobs. With \p WithCallees, also adds those that its jobs call.
void addLinks(Plan &Work, llvm::ArrayRef<const Job *> Others, bool WithCallees,
              IncludeScanner &Scanner);

} // namespace cudatidy
