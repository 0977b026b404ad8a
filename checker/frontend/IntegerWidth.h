// Tells `long` from `int64_t`. They are one type on Linux and two on Windows,
// so only the way that a type is written says which is meant.
#pragma once

#include "clang/AST/Type.h"

namespace clang {
class CallExpr;
class TemplateArgumentLoc;
} // namespace clang

namespace cudatidy {

enum class IntegerWidth : uint8_t {
  PlainLong, ///< `long` or `unsigned long`: 32 bits on Windows.
  Fixed64,   ///< `long long`, `int64_t`, `size_t` and the like.
  Other,     ///< Another type, or one whose spelling is lost.
};

/// The width of \p Type through its typedefs. A template parameter is `Other`,
/// and so is a typedef that the project makes for each platform.
IntegerWidth widthOf(clang::QualType Type);

/// The width that the value \p E would have on Windows.
IntegerWidth widthOfValue(const clang::Expr &E,
                          const clang::ASTContext &Context);

/// The width of the integers that \p E points to, through any number of
/// pointers, or holds as a container. Template arguments are read as written,
/// as in `tensor.data<long>()` or `std::vector<long>`.
IntegerWidth widthOfElements(const clang::Expr &E,
                             const clang::ASTContext &Context);
IntegerWidth widthOfElements(clang::QualType Type);

/// The same for \p Declared, a parameter or result type of what \p Call calls.
IntegerWidth widthOfElements(clang::QualType Declared,
                             const clang::CallExpr &Call,
                             const clang::ASTContext &Context);

/// The template arguments written at \p Call.
llvm::ArrayRef<clang::TemplateArgumentLoc>
writtenTemplateArguments(const clang::CallExpr &Call);

} // namespace cudatidy
