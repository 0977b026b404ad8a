// How values of C++ types lie in memory.
#pragma once

#include "trace/Object.h"

namespace cudatidy {

/// None for an aggregate or `void`.
std::optional<Scalar> scalarOf(const TypeRef &Type);

/// A scalar inside an aggregate.
struct Leaf {
  int64_t Offset;
  Scalar Type;
};

class LeafCache {
public:
  /// The scalars of \p Type; none if it has many, or has a union.
  llvm::ArrayRef<Leaf> of(const TypeRef &Type);

private:
  llvm::DenseMap<const clang::Type *, std::vector<Leaf>> Known;
};

} // namespace cudatidy
