// A parsed translation unit: what the model and the rules read.
#pragma once

#include "frontend/Place.h"
#include "target/Gpu.h"

#include "llvm/ADT/DenseSet.h"

#include <memory>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
class FunctionTemplateDecl;
class VarDecl;
} // namespace clang

namespace cudatidy {

/// An error from Clang that the front end could not put down to dialect.
struct ParseError {
  unsigned DiagnosticId = 0;
  Place At;
  std::string Message;
};

/// One branch of a preprocessor conditional in the project's code whose outcome
/// depends on `__CUDA_ARCH__`, directly or through another macro.
struct ArchBranch {
  Place Directive;         ///< The `#if`, `#elif` or `#else` that opens it.
  clang::SourceRange Body; ///< Up to the directive that closes it.
  std::string Macro;       ///< What the conditional names.
  bool Taken = false;      ///< In this view.
};

/// A place where host code names a kernel: to launch it, or for its address.
struct KernelUse {
  const clang::FunctionDecl *Kernel = nullptr;
  const clang::FunctionDecl *User = nullptr;
  Place At;
};

/// The unit as one compilation pass sees it.
struct View {
  /// One that the configuration asks for.
  struct Instance {
    std::string Text;
    const clang::FunctionDecl *Made = nullptr; ///< Null if it does not compile.
  };
  /// A kernel template of which nothing makes an instance.
  struct Unused {
    const clang::FunctionTemplateDecl *Template = nullptr;
    /// With plausible arguments. They are not among `Functions`.
    std::vector<const clang::FunctionDecl *> Guesses;
  };

  clang::ASTContext *Context = nullptr;
  /// The targets that see the project's code this way, lowest first. Empty in a
  /// host pass.
  std::vector<Arch> Archs;
  /// The GPUs that those targets are built for, lowest first. Resource limits
  /// are theirs.
  std::vector<TargetArch> Gpus;
  /// Every definition in the project's code that is not a template pattern:
  /// instantiations, members and lambdas' call operators too.
  std::vector<const clang::FunctionDecl *> Functions;
  /// The project's variables outside functions, and its static locals; invalid
  /// declarations too.
  std::vector<const clang::VarDecl *> Globals;
  std::vector<ArchBranch> ArchBranches;
  std::vector<ParseError> Errors;
  /// Definitions that hold one of `Errors`, so that their bodies may lack code.
  llvm::DenseSet<const clang::FunctionDecl *> Broken;
  /// Those of `Broken` that use a type or a constant which did not parse, so
  /// that what code they have may mean something else.
  llvm::DenseSet<const clang::FunctionDecl *> Mistyped;
  std::vector<Instance> Instances;
  std::vector<Unused> UnusedTemplates;
  /// Kept by the first rule to ask, since it takes a walk of every function.
  mutable std::optional<std::vector<KernelUse>> KernelUses;
  /// Keeps `Context` alive.
  std::shared_ptr<void> Owner;

  [[nodiscard]] Place place(clang::SourceRange Range) const;
  /// This view's definition of the same function or instantiation, or null if
  /// it has none in `Functions`.
  [[nodiscard]] const clang::FunctionDecl *
  counterpart(const clang::FunctionDecl &FromAnotherView) const;
};

/// What the compile command says beyond its preprocessor flags.
struct CompileSettings {
  ToolkitVersion Toolkit;
  std::vector<Arch> Archs;       ///< Every target, lowest first.
  bool Relocatable = false;      ///< `-rdc=true`, `-dc`
  bool RelaxedConstexpr = false; ///< `--expt-relaxed-constexpr`, or Clang
  bool PerThreadStream = false;  ///< `--default-stream per-thread`
  /// nvc++ compiles for the device any definition that device code calls.
  bool ImplicitDevice = false;
};

struct Unit {
  CompileSettings Settings;
  /// One for each distinct way that the targets see the code, lowest first.
  /// Empty for a plain C++ file.
  std::vector<View> Devices;
  /// Set only where a device pass cannot stand in for the host pass. Bodies of
  /// kernels and `__device__` functions may be missing from it.
  std::unique_ptr<View> SeparateHost;

  /// The view to read host code in.
  [[nodiscard]] const View &host() const {
    return SeparateHost ? *SeparateHost : Devices.front();
  }
};

} // namespace cudatidy
