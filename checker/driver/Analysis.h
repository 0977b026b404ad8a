// Runs the model and the rules over a parsed unit.
#pragma once

#include "findings/Finding.h"
#include "findings/KernelRow.h"
#include "findings/ReportedGap.h"
#include "frontend/Unit.h"
#include "summaries/ForeignCall.h"
#include "trace/DescribedFunction.h"
#include "trace/StatedRanges.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <optional>

namespace cudatidy {

class Importer;
class QuietRuns;
class Rule;

struct AnalysisOptions {
  llvm::StringMap<std::string> CheckOptions;
  bool Possible = false;
  bool KernelRows = false;
  bool DumpTrace = false;
  std::string ExcludedHeaders; ///< A regular expression, for libraries.
  unsigned Budget = 1;         ///< Multiplies every limit on the analysis.
  /// For extents that the code does not show.
  std::optional<std::array<int64_t, 3>> AssumedBlock, AssumedGrid;
  llvm::ArrayRef<DeclaredLaunch> Declared;
  llvm::ArrayRef<DescribedFunction> Described;
  StatedRanges Ranges;
  Importer *Imports = nullptr;         ///< Null if no other unit is known.
  llvm::ArrayRef<ForeignCall> Callers; ///< From other units.
  llvm::ArrayRef<std::string> DefinedElsewhere; ///< Sorted.
  QuietRuns *Quiet = nullptr;                   ///< Null for no cache.
};

/// How much of a unit was seen. Kernels are counted by instantiation.
struct Coverage {
  unsigned Kernels = 0;
  unsigned KnownBlock = 0;
  unsigned Incomplete = 0; ///< Over budget, or calling code that did not parse.
};

struct Analysis {
  std::vector<Finding> Findings;
  std::vector<ReportedGap> Gaps;
  /// Clang's errors that no finding accounts for.
  std::vector<ParseError> Unexplained;
  Coverage Seen;
  std::vector<KernelRow> Rows;
  std::vector<ForeignCall> Calls; ///< Into other units.
  /// The configuration's launches, instances and functions that were found.
  std::vector<std::string> Matched;
  /// The kernel templates that have an instance, and so no gap in any unit.
  std::vector<Location> Instantiated;
  std::string Trace; ///< Only if asked for.
};

Analysis analyse(const Unit &U, llvm::ArrayRef<const Rule *> Rules,
                 const AnalysisOptions &Options);

} // namespace cudatidy
