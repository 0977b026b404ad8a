// The findings that a project has accepted for now.
#pragma once

#include "findings/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace cudatidy {

/// Knows a finding by its file, its rule and the text of its line, and so
/// still knows it when the line moves or is indented anew.
class Baseline {
public:
  /// \p Path is absolute; the entries' paths start from its folder.
  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  static llvm::Expected<Baseline> parse(llvm::StringRef Text,
                                        llvm::StringRef Folder);

  /// Replaces \p Path atomically.
  static llvm::Error write(llvm::ArrayRef<Finding> Findings,
                           llvm::StringRef Path);

  /// Removes from \p Findings one for each entry, and says how many.
  size_t removeKnown(std::vector<Finding> &Findings) const;

private:
  struct Entry {
    std::string File, Rule, Code;
    /// The line above, which tells equal lines apart.
    std::string After;
  };

  static std::vector<Entry> entriesFor(llvm::ArrayRef<Finding> Findings,
                                       llvm::StringRef Folder);

  std::string Folder;
  std::vector<Entry> Entries;
};

} // namespace cudatidy
