// What the text of an inline PTX statement does to memory.
#pragma once

#include "logic/Term.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace cudatidy {

/// A statement that holds one plain load, store or copy.
struct PtxTransfer {
  enum class Kind : uint8_t { Load, Store, AsyncCopy, MatrixLoad };

  Kind Is = Kind::Load;
  Term From, To; ///< Null for registers.
  int64_t Bytes = 0;
  int64_t Lanes = 0;    ///< Of each warp that give an address; 0 for all.
  Term Predicate;       ///< Null if it always runs.
  bool ReadsAll = true; ///< A copy may read less, and fill up with zeros.
};

/// \p Operands holds the value of each `%N`, and null for an output. There is
/// no result if \p Code does anything more, or orders memory.
std::optional<PtxTransfer> readTransfer(llvm::StringRef Code,
                                        llvm::ArrayRef<Term> Operands);

/// The number by which PTX knows the shared memory at \p Pointer.
Term sharedAddress(Term Pointer);
/// The pointers whose shared addresses \p Value was computed from.
llvm::SmallVector<Term, 2> pointersBehind(Term Value);

} // namespace cudatidy
