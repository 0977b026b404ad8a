#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudatidy {

class HostRun;
class KernelRun;
class Reporter;
struct ForeignCall;
struct Unit;

/// A key under `CheckOptions`, written there as `rule-name.Name`.
struct RuleOption {
  llvm::StringRef Name;
  llvm::StringRef Default;
  llvm::StringRef Description;
};

/// A rule's one description: `--explain` and docs/rules/ are made from it.
struct RuleInfo {
  llvm::StringRef Name;
  llvm::StringRef Summary; ///< One sentence.
  llvm::StringRef Page;    ///< Markdown, with headings from `##` down.
  llvm::ArrayRef<RuleOption> Options = {};
  bool OnByDefault = true;
};

/// A question about declarations or about the model's events. A rule holds no
/// state and overrides only the hooks that it needs.
class Rule {
public:
  explicit Rule(const RuleInfo &Info) : Info(Info) {}
  virtual ~Rule() = default;

  [[nodiscard]] const RuleInfo &info() const { return Info; }

  /// Called once, with the unit's declarations.
  virtual void checkUnit(const Unit & /*U*/, Reporter & /*Report*/) const {}
  /// Called for each host function that the unit does not call itself.
  virtual void checkHost(const HostRun & /*Run*/, Reporter & /*Report*/) const {
  }
  /// Called for each launch of a kernel, and for a kernel with none.
  virtual void checkKernel(const KernelRun & /*Run*/,
                           Reporter & /*Report*/) const {}
  /// Called for a call from another unit that does not suit the definition.
  virtual void checkMisfit(const ForeignCall & /*Foreign*/,
                           const clang::FunctionDecl & /*Definition*/,
                           Reporter & /*Report*/) const {}

private:
  RuleInfo Info;
};

} // namespace cudatidy
