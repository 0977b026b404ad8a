// Where a kernel may order its threads by means that a replay does not follow:
// flags, tickets and locks, and code that is not modelled.
#pragma once

#include "trace/HostEvent.h"

#include "llvm/ADT/DenseSet.h"

namespace cudatidy {

class Protocols {
public:
  explicit Protocols(const KernelTrace &Code);

  /// Whether a lock, a flag or a ticket may put \p A in order.
  [[nodiscard]] bool mayGuard(const Access &A) const {
    return Guarded.contains(&A);
  }
  /// Whether \p A is a first guess for a compare-and-swap, or a test that saves
  /// an atomic, so that a stale value does no harm.
  [[nodiscard]] bool isPeek(const Access &A) const {
    return Peeks.contains(&A);
  }
  /// Whether one block may signal after one of these, and another learn of it
  /// before the other.
  [[nodiscard]] bool mayOrderBlocks(const Access &A, const Access &B) const {
    return mayHandOver(A, B) || mayHandOver(B, A);
  }

private:
  [[nodiscard]] bool mayHandOver(const Access &First,
                                 const Access &Second) const;
  [[nodiscard]] bool waitsForSignal(const Loop &L) const;
  void findGuarded();
  void findPeeks();
  void findSignals();

  const KernelTrace &Code;
  const std::vector<const Access *> Accesses;
  llvm::DenseSet<Term> VolatileLoads;
  llvm::DenseSet<const Access *> Guarded, Peeks;
  /// The last event that may signal to another block, and the first that may
  /// learn of a signal; null if there is none.
  const Event *LastRelease = nullptr, *FirstAcquire = nullptr;
  bool Spins = false;
};

} // namespace cudatidy
