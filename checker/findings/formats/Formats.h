// A run's results for other programs to read.
#pragma once

#include "findings/Finding.h"
#include "findings/KernelRow.h"
#include "findings/Problem.h"
#include "findings/ReportedGap.h"
#include "findings/Rule.h"
#include "findings/Unicode.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

namespace cudatidy {

struct Listing {
  llvm::ArrayRef<Finding> Findings;
  llvm::ArrayRef<ReportedGap> Gaps;
  llvm::ArrayRef<Problem> Problems;
  llvm::ArrayRef<KernelRow> Rows;
  llvm::ArrayRef<const Rule *> Rules;
  /// The summary's figures, by name.
  std::vector<std::pair<llvm::StringRef, size_t>> Counts;
  /// What SARIF's and GitHub's paths start from.
  std::string Root;
};

/// \p Fields, with the keys that say where \p At is.
llvm::json::Object located(const Location &At, llvm::json::Object Fields = {});
/// For a note or a problem.
template <typename T> llvm::json::Object remark(const T &Said) {
  return located(Said.At,
                 llvm::json::Object{{"message", validUtf8(Said.Message)}});
}
llvm::json::Object witnessJson(const Evidence &Shown);
llvm::json::Object listingJson(const Listing &All);

/// One page, which loads nothing.
void printHtml(llvm::raw_ostream &Out, const Listing &All);
void printJson(llvm::raw_ostream &Out, const Listing &All);
/// SARIF 2.1.0.
void printSarif(llvm::raw_ostream &Out, const Listing &All);
/// The workflow commands that GitHub Actions shows as annotations.
void printAnnotations(llvm::raw_ostream &Out, const Listing &All);

/// For each line of \p Content, the fingerprint by which GitHub's code scanning
/// follows an alert from commit to commit.
std::vector<std::string> lineHashes(llvm::StringRef Content);

} // namespace cudatidy
