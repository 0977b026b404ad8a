// What the race detector remembers of each piece of memory.
#pragma once

#include "execution/Order.h"

namespace cudatidy {

struct History {
  Epoch Write;
  Epoch Update; ///< The last atomic that was not an exchange.
  std::array<Epoch, 2> Reads;
  int64_t Value = NoValue;
  bool WriterSelected = false; ///< See `Activity::SelectedByData`.
  bool ByData = false, BoundedByData = false;
  bool Agreed = false; ///< Several threads wrote this same value.
};

/// An access to a whole range, which would be too slow to keep piece by piece.
struct RangeTouch {
  Epoch When;
  int64_t Begin = 0, End = 0; ///< In bytes.
  PhaseEnd Done;
};

/// The histories of one object, in pages because global offsets are far apart.
class Shadow {
public:
  History &operator[](int64_t Index) {
    Touched = Touched.join(Range::of(Index));
    if (!Last || Index >> PageBits != LastNumber) {
      LastNumber = Index >> PageBits;
      std::unique_ptr<Page> &Known = Pages[LastNumber];
      if (!Known)
        Known = std::make_unique<Page>();
      Last = Known.get();
    }
    return (*Last)[Index & ((1 << PageBits) - 1)];
  }

  /// Calls \p Visit with the index and the history of each piece of \p Pieces
  /// that has one. Returns the work done.
  template <typename Visitor> int64_t forEach(Range Pieces, Visitor Visit) {
    Pieces = Pieces.meet(Touched);
    int64_t Work = 0;
    for (int64_t Number = Pieces.Low >> PageBits;
         !Pieces.isEmpty() && Number <= Pieces.High >> PageBits; ++Number) {
      const auto Known = Pages.find(Number);
      Work += Known == Pages.end() ? 2 : 32;
      for (int64_t I = 0; Known != Pages.end() && I < 1 << PageBits; ++I)
        if (Pieces.contains((Number << PageBits) + I))
          Visit((Number << PageBits) + I, (*Known->second)[I]);
    }
    return Work;
  }

  /// The latest ones, oldest first.
  std::vector<RangeTouch> Ranges;

private:
  static constexpr unsigned PageBits = 3;
  using Page = std::array<History, 1 << PageBits>;

  llvm::DenseMap<int64_t, std::unique_ptr<Page>> Pages;
  Page *Last = nullptr;
  int64_t LastNumber = 0;
  Range Touched = {Range::Highest, Range::Lowest};
};

} // namespace cudatidy
