// What code that is not evaluated could do, as far as its text shows. It bounds
// what a gap hides.
#pragma once

#include "frontend/Unit.h"
#include "syntax/CallGraph.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <map>

namespace clang {
class Expr;
class Stmt;
} // namespace clang

namespace cudatidy {

struct Effects {
  /// It launches, calls the runtime or names a device variable.
  bool UsesCuda = false;
  /// It calls code whose text is out of sight, which may do anything.
  bool CallsUnseen = false;
  /// It holds a barrier, a fence or an atomic.
  bool Synchronises = false;
  /// It asks which thread runs it, or takes values from other lanes.
  bool DependsOnThread = false;
  /// It waits for another thread of the host.
  bool Blocks = false;
  /// Those outside its own frames that it may change.
  llvm::SmallSetVector<const clang::VarDecl *, 4> Variables;

  [[nodiscard]] bool involvesOtherThreads() const {
    return Synchronises || DependsOnThread;
  }
  void add(const Effects &Other);
};

class EffectCache {
public:
  EffectCache(const View &Side, bool OnDevice)
      : Side(Side), OnDevice(OnDevice) {}

  /// With everything that it calls.
  const Effects &of(const clang::FunctionDecl &Function);
  Effects of(const clang::Stmt &Code, const clang::FunctionDecl &Within);
  /// Of the code that runs before `main`.
  Effects ofStartUp();

private:
  struct Direct {
    Effects Own;
    llvm::SmallSetVector<const clang::FunctionDecl *, 8> Callees;
    /// Names whose number is only read.
    llvm::SmallPtrSet<const clang::Stmt *, 8> Reads;
  };

  const Direct &directOf(const clang::FunctionDecl &Function);
  bool describeLibrary(const clang::FunctionDecl &Function, Effects &Own) const;
  Effects closureOf(const Direct &Start);
  void scan(const clang::FunctionDecl &Definition, Direct &Found);
  static void scan(const clang::Stmt &S, Direct &Found);

  const View &Side;
  bool OnDevice;
  CallGraph Graph{Walk::Run};
  std::map<const clang::FunctionDecl *, Direct> Directs;
  std::map<const clang::FunctionDecl *, Effects> Closures;
};

/// The functions that calling \p Argument may run, as far as its type or its
/// name tells: none if it is not a function, a lambda or a project's functor.
llvm::SmallVector<const clang::FunctionDecl *, 1>
functionsBehind(const clang::Expr &Argument);

} // namespace cudatidy
