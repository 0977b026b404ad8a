// Flags, tickets and locks. A replay runs few blocks, one after the other, so
// it takes each signal to have come, and asks here whether it was properly
// released.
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
  /// How \p Test goes once the signal that it looks for has come; none if it
  /// looks for none.
  [[nodiscard]] std::optional<bool> outcomeOf(Term Test) const;

  struct HandOver {
    enum Kind : uint8_t {
      None,
      MayOrder,
      NoFence,     ///< No fence for the device comes between the write and the
                   ///< signal.
      NoBarrier,   ///< The signalling thread does not wait for the writer.
      NoGroupWait, ///< Nor for the end of the bulk store.
    };
    Kind Is = None;
    const Access *Signal = nullptr;
  };
  /// Whether the writer is among the threads that gave a signal, or, if the
  /// second argument is set, in one warp with one of them.
  using Signaller = llvm::function_ref<bool(const Access &, bool)>;
  /// What a signal does for \p Write and \p Other, in different blocks.
  [[nodiscard]] HandOver between(const Access &Write, const Access &Other,
                                 Signaller Signals) const;
  static bool canSignal(const Access &A);

private:
  [[nodiscard]] bool mayHandOver(const Access &First,
                                 const Access &Second) const;
  [[nodiscard]] HandOver releaseOf(const Access &Write, const Access &Signal,
                                   Signaller Signals) const;
  [[nodiscard]] bool isWon(const Access &A) const;
  void findFlags();
  [[nodiscard]] bool waitsForSignal(const Loop &L) const;
  void findGuarded();
  void findPeeks();
  void findSignals();

  const KernelTrace &Code;
  const std::vector<const Access *> Accesses;
  llvm::DenseSet<Term> VolatileLoads;
  /// The loads by which a block learns that one of its threads drew the ticket.
  llvm::DenseSet<Term> Flags;
  /// The objects that signals are given in.
  llvm::DenseSet<const Object *> Polled;
  llvm::DenseSet<const Access *> Guarded, Peeks;
  /// The last event that may signal to another block, and the first that may
  /// learn of a signal; null if there is none.
  const Event *LastRelease = nullptr, *FirstAcquire = nullptr;
  bool Spins = false, HasUnknownCode = false;
};

} // namespace cudatidy
