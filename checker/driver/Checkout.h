// Takes a checkout's place out of what is cached, so that an entry still serves
// when the checkout is at another path or on another machine.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace cudatidy {

class Checkout {
public:
  /// The one that holds \p File.
  static Checkout of(llvm::StringRef File);

  /// \p Text, which may be any bytes, with a mark for each mention of the root.
  [[nodiscard]] std::string portable(llvm::StringRef Text) const;
  /// The reverse, with this checkout's root.
  [[nodiscard]] std::string local(llvm::StringRef Portable) const;

  std::string Root;
};

} // namespace cudatidy
