// The keys of `.cuda-tidy` that clang-tidy does not have.
#pragma once

#include "summaries/ForeignCall.h"
#include "trace/DescribedFunction.h"
#include "trace/StatedRanges.h"

namespace cudatidy {

constexpr unsigned LargestBudget = 100;

struct OwnKeys {
  std::vector<std::string> IncludeFolders; ///< Absolute.
  std::vector<DeclaredLaunch> Launches;
  std::vector<std::string> Instantiate;
  std::vector<DescribedFunction> Functions;
  StatedRanges Ranges;
  std::optional<unsigned> Budget; ///< See `AnalysisOptions`.

  /// `Instantiate`, and the kernels of `Launches` that have template arguments.
  [[nodiscard]] std::vector<std::string> instances() const;

  /// Lets \p Stronger override or add to this.
  void merge(const OwnKeys &Stronger);

  /// Reads them from \p Text and blanks them out there, so that clang-tidy's
  /// parser can read the rest. \p Origin names the text in messages; \p File is
  /// its real path, if it has one.
  static llvm::Expected<OwnKeys> take(std::string &Text, llvm::StringRef Origin,
                                      llvm::StringRef File);

  /// As YAML; empty if none is set.
  [[nodiscard]] std::string asText() const;
};

} // namespace cudatidy
