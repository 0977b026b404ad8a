// The layer of one file: the directives at its top, with the project's headers
// that they include. It is read in the file's own order, as clangd's is.
#pragma once

#include "frontend/Reading.h"

namespace cudatidy {

struct OwnHeaders : Preamble {
  /// When a layer that is not in the cache is worth making.
  enum class Making : uint8_t {
    Never,
    /// Not in place of one whose headers have changed: they are being edited.
    IfNew,
    Always,
  };

  /// The layer for \p Plan, which has none yet. Null if there is none to be
  /// had, as when the headers have an error or there are none.
  static std::shared_ptr<const OwnHeaders> get(const CacheFolder &Cache,
                                               ReadingPlan Plan, Making When);

  /// Makes \p S, which has not begun, start where the layer ends.
  void attachTo(Session &S) const;
  /// Gives \p S what it would have noted while reading the headers.
  void restore(Session &S) const;
  /// For `Visibility::watch`.
  [[nodiscard]] llvm::StringRef fileStates() const;
  [[nodiscard]] bool hostDiffers() const;

  /// How many bytes of the file it stands for.
  size_t Length = 0;
};

} // namespace cudatidy
