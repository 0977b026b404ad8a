// Walking a function's statements, and naming what is found there.
#pragma once

#include "clang/AST/Type.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace clang {
class CallExpr;
class FunctionDecl;
} // namespace clang

namespace cudatidy {

enum class Walk : uint8_t {
  Written, ///< Everything that is compiled.
  Run,     ///< Not what is unevaluated, evaluated when compiling, or dead.
};

using StmtVisitor = llvm::function_ref<void(const clang::Stmt &)>;

/// Visits \p Root and what is under it, in source order. Default arguments and
/// member initialisers are entered; a lambda's body is a function of its own.
void forEachStmt(const clang::Stmt *Root, const clang::ASTContext &Context,
                 Walk Kind, StmtVisitor Visit);
/// The same for a definition's constructor initialisers and body.
void forEachStmt(const clang::FunctionDecl &Function, Walk Kind,
                 StmtVisitor Visit);

/// Visits the variables that \p Function declares in its body.
void forEachLocal(const clang::FunctionDecl &Function,
                  llvm::function_ref<void(const clang::VarDecl &)> Visit);

/// The variable or member that \p E names, if it is just a name.
const clang::ValueDecl *namedBy(const clang::Expr &E);

/// The value of \p E if it is an integer constant.
std::optional<llvm::APSInt> constantOf(const clang::Expr &E,
                                       const clang::ASTContext &Context);

/// The size of \p Type, unless it is incomplete, invalid or not constant.
std::optional<int64_t> bytesOf(clang::QualType Type,
                               const clang::ASTContext &Context);

/// The name of what \p Call calls if that is declared in a system header.
llvm::StringRef systemCallee(const clang::CallExpr &Call);

/// A name, type or expression in quotes, as a message gives it.
std::string quoted(const clang::NamedDecl &Decl);
std::string quoted(clang::QualType Type, const clang::ASTContext &Context);
std::string quoted(const clang::Expr &E, const clang::ASTContext &Context);

/// A number with its thousands grouped.
std::string grouped(int64_t Number);

} // namespace cudatidy
