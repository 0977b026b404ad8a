// Shared addresses as numbers, which is how PTX takes them. A number is the
// start of its object's window plus an offset, so any arithmetic on it can be
// run.
#pragma once

#include "trace/Object.h"

namespace cudatidy {

/// The number by which PTX knows the shared memory at \p Pointer. A pointer
/// into other memory stays as it is.
Term sharedAddress(Term Pointer);
/// \p Address as a pointer, if it is one or was computed from one shared
/// address; otherwise null.
Term asPointer(Term Address);
/// The starts of the shared objects whose addresses \p Value was computed from.
llvm::SmallVector<Term, 2> pointersBehind(Term Value);

/// Addresses in other blocks of a cluster. As on the GPU, the rank is in the
/// high bits.
class PeerAddresses {
public:
  /// The same place as \p Address, a number or a pointer, in the block \p Rank.
  Term inBlock(Term Address, Term Rank);
  /// Takes the rank out of \p Offset; null if it holds none.
  Term takeRank(Term &Offset) const;

private:
  Term Unit;
};

} // namespace cudatidy
