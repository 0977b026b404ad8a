// The findings that a project has accepted for now.
#pragma once

#include "findings/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace cudatidy {

/// Knows a finding by its file, its rule, its kernel and the text of its line,
/// and so still knows it when the line moves or is indented anew.
class Baseline {
public:
  /// \p Path is absolute; the entries' paths start from its folder.
  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  static llvm::Expected<Baseline> parse(llvm::StringRef Text,
                                        llvm::StringRef Folder);

  /// Replaces \p Path atomically.
  static llvm::Error write(llvm::ArrayRef<Finding> Findings,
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
  };

  class Matcher;

  static Entry entryFor(const Location &At, const Finding &F,
                        llvm::StringRef Folder);

  std::string Folder;
  std::vector<Entry> Entries;
};

} // namespace cudatidy
