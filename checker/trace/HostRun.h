#pragma once

#include "logic/Solver.h"
#include "trace/DescribedFunction.h"
#include "trace/HostEvent.h"
#include "trace/StatedRanges.h"

#include <set>

namespace cudatidy {

/// The functions of other units that a run may enter.
struct ForeignDefinitions {
  /// The names of those whose units are known, sorted.
  std::vector<std::string> Available;
  /// Those that have been parsed, by this unit's first declaration.
  llvm::DenseMap<const clang::FunctionDecl *, const clang::FunctionDecl *>
      Imported;
};

/// What happens when one host function is called with unknown arguments, for
/// one view of the device code. It owns everything that its events point to.
class HostRun {
public:
  const Unit *Source = nullptr;
  const View *Device = nullptr; ///< Null in a plain C++ file.
  /// Null for the run that only launches a kernel.
  const clang::FunctionDecl *Entry = nullptr;

  /// Whether to look for what only unlucky values of the unknowns break.
  bool WantsPossible = false;
  unsigned Budget = 1; ///< Multiplies every limit on the work.

  /// The names of functions that other units define, sorted.
  llvm::ArrayRef<std::string> DefinedElsewhere;
  llvm::ArrayRef<DescribedFunction> Described;
  const StatedRanges *Ranges = nullptr;
  const ForeignDefinitions *Foreign = nullptr;

  TermPool Terms;
  std::deque<Object> Objects;
  std::deque<CallSite> CallSites;
  Trace Events;
  /// The host functions whose bodies were evaluated to their ends.
  llvm::DenseSet<const clang::FunctionDecl *> Entered;
  /// The GPU that is current when the entry is called.
  Term FirstDevice;
  /// Whether the unit calls the entry, which is run by itself because no caller
  /// was followed through it. What the caller has set up is then not known.
  bool LacksCaller = false;
  /// The names in `Described` that fitted a call, and those in `Ranges` that
  /// were met.
  std::set<std::string> Matched;
  /// When the entry returns to its caller.
  Term Returns;
  /// What the entry returns, or the address of that; null if nothing.
  Term Result;
  /// False if code that has to do with CUDA was left out.
  bool Complete = true;

  /// The launches that the same function makes when `__CUDA_ARCH__` is set, if
  /// the host has a view of its own.
  const HostRun *AsDeviceSeesIt = nullptr;

  mutable Solver Logic{Solver::UsualQueries * Budget};
};

} // namespace cudatidy
