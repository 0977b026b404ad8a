// What the operations do to numbers: the one definition that constant folding
// and every kind of replay share.
#pragma once

#include "logic/Term.h"

#include <bit>

namespace cudatidy {

/// Stands for a value that is not known, or that C++ leaves undefined.
constexpr int64_t NoValue = Range::Lowest;

inline int64_t wrappingAdd(int64_t A, int64_t B) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) +
                              static_cast<uint64_t>(B));
}

inline int64_t wrappingMultiply(int64_t A, int64_t B) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) *
                              static_cast<uint64_t>(B));
}

/// A well-mixed, non-negative function of both arguments.
inline int64_t mix(int64_t A, int64_t B) {
  uint64_t X = (static_cast<uint64_t>(A) * 0x9e3779b97f4a7c15U) ^
               static_cast<uint64_t>(B);
  X = (X ^ (X >> 29)) * 0xbf58476d1ce4e5b9U;
  return static_cast<int64_t>((X ^ (X >> 32)) >> 2);
}

/// An operation with one operand \p A, whose node holds \p Value.
inline int64_t computeUnary(Op Kind, int64_t A, int64_t Value) {
  const auto Bits = static_cast<uint64_t>(A);
  switch (Kind) {
  case Op::Wrap:
    return static_cast<int64_t>(Bits & ((uint64_t{1} << Value) - 1));
  case Op::WrapSigned:
    return static_cast<int64_t>(Bits << (64 - Value)) >> (64 - Value);
  case Op::PopCount:
    return std::popcount(Bits);
  case Op::FirstSet:
    return A == 0 ? 0 : std::countr_zero(Bits) + 1;
  case Op::BitLength:
    return static_cast<int64_t>(std::bit_width(Bits));
  case Op::AtMost:
    return A <= Value ? 1 : 0;
  case Op::Equals:
    return A == Value ? 1 : 0;
  case Op::Not:
    return A == 0 ? 1 : 0;
  default:
    return NoValue;
  }
}

inline int64_t computeBinary(Op Kind, int64_t A, int64_t B) {
  switch (Kind) {
  case Op::Product:
    return wrappingMultiply(A, B);
  case Op::Div:
    return B == 0 || A == NoValue ? NoValue : A / B;
  case Op::Mod:
    return B == 0 || A == NoValue ? NoValue : A % B;
  case Op::Min:
    return std::min(A, B);
  case Op::Max:
    return std::max(A, B);
  case Op::BitAnd:
    return A & B;
  case Op::BitOr:
    return A | B;
  case Op::BitXor:
    return A ^ B;
  case Op::Shl:
    return B < 0 || B > 63 ? NoValue : A << B;
  case Op::Shr:
    return B < 0 || B > 63 ? NoValue : A >> B;
  case Op::Below:
    return static_cast<uint64_t>(A) < static_cast<uint64_t>(B) ? 1 : 0;
  default:
    return NoValue;
  }
}

} // namespace cudatidy
