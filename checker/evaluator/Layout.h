// How values of C++ types lie in memory.
#pragma once

#include "trace/Object.h"

namespace cudatidy {

/// None for an aggregate or `void`.
std::optional<Scalar> scalarOf(const TypeRef &Of);

/// A scalar inside an aggregate.
struct Leaf {
  int64_t Offset;
  Scalar Type;
};

/// What the values of a type are made of.
enum class Substance : uint8_t {
  Nothing, ///< The type says all, as of `std::integral_constant`.
  Numbers,
  More, ///< Pointers, or anything else that the leaves do not show.
};

class LeafCache {
public:
  Substance substanceOf(const TypeRef &Type);
  /// The scalars of \p Type; none if it has many, or has a union or a
  /// bit-field.
  llvm::ArrayRef<Leaf> of(const TypeRef &Type);

private:
  llvm::DenseMap<const clang::Type *, std::vector<Leaf>> Known;
  llvm::DenseMap<const clang::Type *, Substance> Substances;
};

} // namespace cudatidy
