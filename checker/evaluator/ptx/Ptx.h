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

/// \p Operands holds the value of each `%N`, null for an output, and last some
/// term of their pool. There is no result if \p Code does anything more, or
/// orders memory.
std::optional<PtxTransfer> readTransfer(llvm::StringRef Code,
                                        llvm::ArrayRef<Term> Operands);

/// Whether \p Code is nothing but a barrier for the whole block.
bool isBlockBarrier(llvm::StringRef Code);
/// Whether \p Code holds some kind of barrier, or a call.
bool mayOrderThreads(llvm::StringRef Code);
bool isFence(llvm::StringRef Code);
/// Whether \p Code reads a special register, or another lane's value.
bool dependsOnThread(llvm::StringRef Code);
/// The opcode of the first instruction of \p Code that moves or orders memory,
/// or else of its first.
std::string opcodeOf(llvm::StringRef Code);

/// A `cp.async.commit_group`, `wait_group` or `wait_all`.
struct PtxCopyStep {
  bool Commits = false;
  std::optional<int64_t> Spared; ///< By a wait; none if it is for all.
};
std::vector<PtxCopyStep> readCopySteps(llvm::StringRef Code,
                                       llvm::ArrayRef<Term> Operands);

/// The number by which PTX knows the shared memory at \p Pointer.
Term sharedAddress(Term Pointer);
/// The pointers whose shared addresses \p Value was computed from.
llvm::SmallVector<Term, 2> pointersBehind(Term Value);

} // namespace cudatidy
