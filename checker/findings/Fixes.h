// `--fix` and `--export-fixes`.
#pragma once

#include "findings/Finding.h"
#include "findings/Problem.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <set>

namespace cudatidy {

/// Files, each with the `xxh3_64bits` of a content that it was checked with.
using Checksums = std::set<std::pair<std::string, uint64_t>>;

struct FixOutcome {
  unsigned Applied = 0; ///< Findings whose fix was made.
  unsigned Files = 0;
  std::vector<Problem> Problems;
};

/// The fix of \p F, with its insertions at one place joined in their order.
std::vector<Edit> editsOf(const Finding &F);

/// A title for the fix of \p F, which has one.
std::string describeFix(const Finding &F);

/// The findings whose fix overlaps an earlier one's, and so is left out.
std::vector<const Finding *> conflictingFixes(llvm::ArrayRef<Finding> Findings);

/// Makes each fix whole or not at all, and an edit that several share once.
/// A file is replaced atomically, and left alone unless its content is the only
/// one in \p Checked. The edited lines are formatted in \p Style, which is one
/// that clang-format takes.
FixOutcome applyFixes(llvm::ArrayRef<Finding> Findings,
                      const Checksums &Checked, llvm::StringRef Style = "none");

/// Writes \p Findings as the YAML that clang-apply-replacements reads.
llvm::Error exportFixes(llvm::ArrayRef<Finding> Findings, llvm::StringRef Path);

} // namespace cudatidy
