// Which functions call which, by what their bodies name.
#pragma once

#include "syntax/Syntax.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/MapVector.h"

namespace cudatidy {

/// A call, construction or destruction, or a function's address being taken.
struct CallEdge {
  const clang::FunctionDecl *Caller = nullptr; ///< A definition.
  const clang::FunctionDecl *Callee = nullptr; ///< Any declaration.
  clang::SourceRange At;
  /// What names the callee. Null for the destruction of a member or a base.
  const clang::Stmt *Site = nullptr;
};

/// The definitions that were added, and their calls of any function but a
/// trivial one. Under `Walk::Written` a function also calls the lambdas that it
/// defines.
class CallGraph {
public:
  explicit CallGraph(Walk Kind) : Kind(Kind) {}

  void add(const clang::FunctionDecl &Definition);

  /// In the order of adding, and then of the source. Adding invalidates them.
  [[nodiscard]] llvm::ArrayRef<CallEdge> calls() const { return Edges; }
  [[nodiscard]] llvm::ArrayRef<CallEdge>
  callsFrom(const clang::FunctionDecl &Definition) const;
  [[nodiscard]] auto callsTo(const clang::FunctionDecl &Function) const {
    return llvm::make_filter_range(Edges, [&Function](const CallEdge &Edge) {
      return declaresSameEntity(Edge.Callee, &Function);
    });
  }

  /// The definitions, each after those that it calls unless they call it back,
  /// and otherwise the last added first.
  [[nodiscard]] std::vector<const clang::FunctionDecl *> postOrder() const;

private:
  Walk Kind;
  std::vector<CallEdge> Edges;
  /// The first of each definition's edges, and how many it has.
  llvm::MapVector<const clang::FunctionDecl *, std::pair<size_t, size_t>> Nodes;
};

} // namespace cudatidy
