// Which functions are compiled for the device, and how a kernel reaches them.
#pragma once

#include "findings/Reporter.h"
#include "frontend/Unit.h"
#include "syntax/CallGraph.h"

#include "llvm/ADT/MapVector.h"

namespace cudatidy {

/// Whether the source says that \p Function is for the device: by a specifier
/// or, for a lambda, by where it is. Being `constexpr` does not count.
bool isMarkedForDevice(const clang::FunctionDecl &Function);

/// Whether \p Function is a kernel, or can be called by device code only.
bool runsOnlyOnDevice(const clang::FunctionDecl &Function);

/// Every body that nvcc checks as device code, whether a kernel reaches it or
/// not: marked functions, then the templates that they come from.
std::vector<const clang::FunctionDecl *> markedForDevice(const View &V);

/// The functions that a view's kernels and `__device__` functions reach.
class DeviceCode {
public:
  explicit DeviceCode(const View &V);

  /// Their definitions, with those of the library templates among them.
  [[nodiscard]] auto functions() const {
    return llvm::make_first_range(Reached);
  }
  /// Those in the project's own code.
  [[nodiscard]] std::vector<const clang::FunctionDecl *> ownFunctions() const;
  /// Every call that they make, to host functions too.
  [[nodiscard]] llvm::ArrayRef<CallEdge> calls() const { return Graph.calls(); }

  /// A shortest run of calls to \p Function, or to an instance of it, from the
  /// last call back to a kernel if there is one.
  [[nodiscard]] std::vector<CallEdge>
  chainTo(const clang::FunctionDecl &Function) const;
  /// The kernel that the chain starts from, if any.
  [[nodiscard]] const clang::FunctionDecl *
  kernelOf(const clang::FunctionDecl &Function) const;
  /// Adds a note for each call of the chain that is in the project's code.
  void noteChain(FindingBuilder &Finding,
                 const clang::FunctionDecl &Function) const;

private:
  void reach(const CallEdge &By);
  void reachOverriders();
  void drain();

  const View &V;
  /// Each definition, with the first call that was found to it.
  llvm::MapVector<const clang::FunctionDecl *, CallEdge> Reached;
  size_t Walked = 0;
  CallGraph Graph{Walk::Run};
};

/// "kernel 'k'", "__device__ function 'f'" and the like.
std::string describe(const clang::FunctionDecl &Function);

} // namespace cudatidy
