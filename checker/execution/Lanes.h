// Evaluates terms for all the threads of a block at once.
//
// What a kernel loads is a made-up number that depends only on the address and
// on the stores so far, so that equal loads agree and others differ.
#pragma once

#include "execution/LaneSet.h"
#include "execution/Scenario.h"
#include "trace/HostEvent.h"

#include "llvm/ADT/DenseSet.h"

namespace cudatidy {

/// The numbers just above `NoValue` mark values that are being traced. Like it,
/// they spread to whatever is computed from them.
constexpr int64_t MostTracers = 4096;
inline bool isHole(int64_t Value) { return Value <= NoValue + MostTracers; }

/// A term's value in each thread.
struct Column {
  std::vector<int64_t> Each; ///< Empty if all threads have `Same`.
  int64_t Same = NoValue;
  bool Holes = true;     ///< Some value may be a hole.
  bool FromData = false; ///< It rests on made-up data.

  static Column of(int64_t Value, bool FromData = false) {
    return {{}, Value, isHole(Value), FromData};
  }
  [[nodiscard]] bool isUniform() const { return Each.empty(); }
  int64_t operator[](unsigned Rank) const {
    return Each.empty() ? Same : Each[Rank];
  }
};

class Lanes {
public:
  /// \p PerBlock are the loads whose data differs between blocks.
  Lanes(const KernelTrace &K, const Scenario &World,
        const llvm::DenseSet<Term> &PerBlock);

  Lanes(Lanes &&) noexcept = default;
  Lanes &operator=(Lanes &&) noexcept = default;
  /// A copy with the same bindings.
  [[nodiscard]] Lanes fork() const;

  [[nodiscard]] unsigned count() const { return Count; }
  void enterBlock(const Triple &Position);
  /// Drops what was computed in the last round of the loop at \p Depth.
  void enterRound(unsigned Depth);
  void bind(Term Variable, const Column &Value);

  /// Valid until the term is next computed, in another round or block.
  const Column &operator[](Term T) { return slot(T).Value; }
  /// Where \p Condition holds, and where it does or may.
  std::pair<const LaneSet &, const LaneSet &> truth(Term Condition);

  /// Sets \p To to \p From in the threads of \p Where.
  void merge(Column &To, const Column &From, const LaneSet &Where) const;
  /// Overrides what \p T is in the threads of \p Where, for this round.
  void overwrite(Term T, int64_t Value, const LaneSet &Where);

  LaneSet Running;  ///< The threads that have not left the loops around here.
  int64_t Work = 0; ///< Roughly, operations on one thread's value.

private:
  struct Slot {
    Column Value;
    uint64_t Stamp = 0;
    bool HasTruth = false;
    LaneSet Holds, MayHold;
  };

  Slot &slot(Term T);
  Slot &slotAsItIs(Term T);
  uint64_t stampOf(Term T);
  void compute(Term T, Column &Out);
  void choose(Term T, Column &Out);
  void conjoin(Term T, Column &Out);
  void exchange(Term T, Column &Out);
  void vote(Term T, Column &Out);
  void invent(Term T, Column &Out);
  void arithmetic(Term T, Column &Out);
  template <typename Function> void apply(Column &Out, Function F);
  template <typename Function>
  void combine(Column &Out, const Column &With, Function F);

  const KernelTrace *K;
  const Scenario *World;
  const llvm::DenseSet<Term> *PerBlock;
  unsigned Count;
  int64_t BlockSalt = 0;
  std::deque<Slot> Slots;
  llvm::DenseMap<Term, Slot *> Index;
  /// By loop depth. A slot is current if it has the stamp of its term's depth.
  llvm::SmallVector<uint64_t, 8> Stamps;
  uint64_t Clock = 1;
};

} // namespace cudatidy
