// Flags, tickets and locks. A replay runs few blocks, one after the other, so
// it takes each signal to have come. This finds the signals in the code.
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
  /// The plain read of a counter that alone decides whether \p Update changes
  /// it; null if there is none.
  [[nodiscard]] const Access *staleTestOf(const Access &Update) const {
    return StaleTests.lookup(&Update);
  }
  /// How \p Test goes once the signal that it looks for has come; none if it
  /// looks for none.
  [[nodiscard]] std::optional<bool> outcomeOf(Term Test) const;

  /// Whether the code lets a signal come between the two, in either order.
  [[nodiscard]] bool mayOrder(const Access &A, const Access &B) const {
    return mayGuard(A) || mayGuard(B) || mayHandOver(A, B) || mayHandOver(B, A);
  }
  /// Whether \p A is for the one block that a ticket picks.
  [[nodiscard]] bool isWon(const Access &A) const;
  /// Whether \p A may learn of a signal.
  [[nodiscard]] bool polls(const Access &A) const { return Polls.contains(&A); }
  /// Whether it polls, or sets what is polled.
  [[nodiscard]] bool isOnFlag(const Access &A) const {
    return OnFlags.contains(&A);
  }
  [[nodiscard]] bool hasPolls() const { return !Polls.empty(); }
  [[nodiscard]] bool isPolled(const Object &O) const {
    return Polled.contains(&O.bytes());
  }
  /// Whether \p A polls until a signal comes.
  [[nodiscard]] bool spinsOn(const Access &A) const {
    return Spinning.contains(&A);
  }
  [[nodiscard]] bool spinsInShared() const { return SpinsInShared; }
  /// Whether a replay shows every poll that a real run makes.
  [[nodiscard]] bool showsAllPolls() const { return ShowsAllPolls; }

private:
  [[nodiscard]] bool mayHandOver(const Access &First,
                                 const Access &Second) const;
  void findFlags();
  [[nodiscard]] bool waitsForSignal(const Loop &L) const;
  void findGuarded();
  void findPeeks();
  void findStaleTests();
  void notePoll(const Access &A);
  void findSignals();

  const KernelTrace &Code;
  const std::vector<const Access *> Accesses;
  llvm::DenseSet<Term> VolatileLoads;
  /// The loads by which a block learns that one of its threads drew the ticket.
  llvm::DenseSet<Term> Flags;
  /// The objects that signals are given in.
  llvm::DenseSet<const Object *> Polled;
  llvm::DenseMap<const Access *, const Access *> StaleTests;
  llvm::DenseSet<const Access *> Guarded, Peeks, Polls, Spinning, OnFlags;
  /// The last event that may signal to another block, and the first that may
  /// learn of a signal; null if there is none.
  const Event *LastRelease = nullptr, *FirstAcquire = nullptr;
  bool Spins = false, SpinsInShared = false, ShowsAllPolls = false;
};

} // namespace cudatidy
