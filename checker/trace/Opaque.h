// Floating-point values, and results that the model does not compute.
//
// A floating-point value is a `Ratio` while it is made of constants and sizes,
// which is what `ceil(n / 256.0)` needs. Otherwise it is an `Apply`, which
// keeps only what it was made from.
#pragma once

#include "trace/Object.h"

#include "llvm/ADT/StringRef.h"

namespace cudatidy {

/// The unmodelled pure function \p Name of \p Operands.
Term applied(llvm::StringRef Name, llvm::ArrayRef<Term> Operands);
/// Likewise, for a function in which the operands' order does not matter.
Term appliedToSet(llvm::StringRef Name, llvm::ArrayRef<Term> Operands);

bool isApplied(llvm::StringRef Name, Term T);
/// Whether \p Condition tests floating-point values for equality.
bool isFloatEquality(Term Condition);

Term floatConstant(TermPool &Pool, double Value);
std::optional<double> asConstantFloat(Term Value);
Term integerToFloat(Term Value);
/// \p Operator is one of `+ - * /`.
Term floatArithmetic(char Operator, Term A, Term B);

enum class Rounding : uint8_t { TowardsZero, Down, Up, Nearest };
/// Null unless \p Value is a fraction.
Term rounded(Term Value, Rounding Direction);
/// `A < B`, or null unless both are fractions with constant denominators.
Term fractionIsLess(Term A, Term B);

} // namespace cudatidy
