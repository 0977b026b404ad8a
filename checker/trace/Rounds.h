// Terms as they stand in a chosen round of the loops around an event.
#pragma once

#include "trace/Event.h"

namespace cudatidy {

/// \p Guard, of \p Earlier, as a condition at \p Later: in the first round of
/// the loops that have ended by then.
Term guardSeenFrom(Term Guard, const Event &Earlier, const Event &Later);
/// \p T in the last round of each host loop around \p E whose count is known.
Term inLastRounds(Term T, const Event &E);
/// \p T in the first round of each loop, and in the first thread of the grid.
/// The indices \p Kept stay as they are.
Term atStart(Term T, llvm::ArrayRef<Term> Kept = {});

} // namespace cudatidy
