// Follows a `sizeof` through the host's arithmetic. Its value alone cannot tell
// a count of bytes from a count of elements.
#pragma once

#include "trace/HostEvent.h"

namespace cudatidy {

class ScaleTracker {
public:
  /// How the host last came to compute \p Bytes.
  [[nodiscard]] Scale of(Term Bytes) const { return Known.lookup(Bytes); }
  void set(Term Bytes, const Scale &MadeWith) { Known[Bytes] = MadeWith; }
  /// \p E has made \p Result of \p A and \p B.
  void combine(Term Result, Term A, Term B, const clang::BinaryOperator &E);

private:
  llvm::DenseMap<Term, Scale> Known;
};

} // namespace cudatidy
