// Random pipelines, in which a producer warp passes items to consumer warps
// through a ring of slots, and what may happen when they run.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace cudatidy::test {

/// What a warp does in each round, to the slot and the barriers of one item.
struct Step {
  enum class Kind : uint8_t {
    Load,
    Store,
    Copy,      ///< `cp.async` into the slot.
    BulkLoad,  ///< Into half `Value` of the slot.
    BulkStore, ///< Out of the slot.
    Commit,
    WaitGroups,     ///< For all but `Value`.
    Arrive,         ///< And expect the bytes of `Value` halves.
    ArriveOnCopies, ///< When the warp's `cp.async` copies so far have ended.
    Wait,           ///< `Value` is the parity in the first lap.
    NamedArrive,
    NamedSync, ///< From lap `Value` on.
  };
  enum Side : uint8_t { Full, Empty };

  Kind Is = Kind::Load;
  Side Barrier = Full;
  int Value = 0;
  int Lag = 0; ///< It is for the item of so many rounds ago.
};

struct Ring {
  /// A right one, into which \p Mistakes changes are then made.
  static Ring random(std::mt19937 &Random, int Mistakes);
  [[nodiscard]] std::string text(const std::string &Name) const;

  /// Steps that lag need more rounds than there are items.
  [[nodiscard]] int rounds() const { return Items + Stages; }

  int Stages = 1, Items = 1, Consumers = 1;
  std::array<int, 2> Counts = {}; ///< In warps, by `Step::Side`.
  std::vector<Step> Produce, Consume;
  // These change only how it is written.
  bool ConsumerFirst = false, ProducerIsLastWarp = false;
  bool OneLaneArrives = false;
};

/// Tries every interleaving of the warps and of their asynchronous operations.
/// Says what goes wrong in one of them; empty if nothing does in any.
std::string findMishap(const Ring &Pipeline);

} // namespace cudatidy::test
