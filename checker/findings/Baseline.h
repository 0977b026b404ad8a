// The findings that a project has accepted for now.
#pragma once

#include "findings/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <set>

namespace cudatidy {

/// The files of which a run has seen every finding.
struct RunScope {
  /// Those whose units, and the callers of those, were checked in full.
  std::set<std::string> Files;
  /// Whether that holds for every unit. If not, any header may lack findings.
  bool IsComplete = true;
  std::vector<std::string> Folders; ///< Those that were to be checked.
};

/// Knows a finding by its file, its rule, its kernel and the text of its line,
/// and so still knows it when the line moves or is indented anew.
class Baseline {
public:
  /// \p Path is absolute; the entries' paths start from its folder.
  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  static llvm::Expected<Baseline> parse(llvm::StringRef Text,
                                        llvm::StringRef Folder);

  /// Whether \p Text is a baseline that may be rewritten, even a damaged one.
  static bool resembles(llvm::StringRef Text);

  /// Replaces \p Path atomically. Its entries for what lies outside \p Scope
  /// stay; returns how many of those no finding would have brought back.
  static llvm::Expected<size_t> write(llvm::ArrayRef<Finding> Findings,
                                      const RunScope &Scope,
                                      llvm::StringRef Path);

  /// Removes what the entries hide from \p Findings, and says how many. An
  /// entry with a kernel hides one finding. One without hides those of one
  /// place, in whichever kernel, and also if that place is in a helper.
  size_t removeKnown(std::vector<Finding> &Findings) const;

private:
  struct Entry {
    std::string File, Rule, Code;
    /// The line above, which tells equal lines apart.
    std::string After;
    std::string Kernel;

    using Key = std::array<std::string, 4>;
    [[nodiscard]] Key key() const { return {File, Rule, Code, Kernel}; }
  };

  class Matcher;

  static Entry entryFor(const Location &At, const Finding &F,
                        llvm::StringRef Folder);

  /// Whether a run of \p Scope would have seen the finding of \p Old.
  [[nodiscard]] bool settles(const RunScope &Scope, const Entry &Old) const;
  [[nodiscard]] std::string asText() const;

  std::string Folder;
  std::vector<Entry> Entries;
};

} // namespace cudatidy
