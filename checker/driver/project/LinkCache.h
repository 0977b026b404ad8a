// Finding a file's callers takes a scan of hundreds of others. This keeps the
// answer for as long as an edit of the file cannot have changed it.
#pragma once

#include "driver/project/Plan.h"
#include "driver/project/UnitOutlines.h"
#include "frontend/CacheFolder.h"
#include "frontend/Dependencies.h"

namespace cudatidy {

class LinkCache {
public:
  /// Notes every source that is read or looked for in its lifetime.
  LinkCache(const std::string &CacheDir, IncludeScanner &Scanner);
  LinkCache(const LinkCache &) = delete;
  LinkCache &operator=(const LinkCache &) = delete;
  ~LinkCache();

  /// Gives \p Work, which has no links yet, those that were kept for it. \p
  /// Around tells which other units there are, and \p Edited which files are
  /// expected to change.
  bool restore(Plan &Work, std::vector<std::string> Around,
               const llvm::StringSet<> &Edited);
  /// After `restore` has failed, and \p Others have been searched.
  void keep(const Plan &Linked, llvm::ArrayRef<const Job *> Others);

private:
  /// All that linking takes from the edited files, given the sorted hashes of
  /// the names that any file defines.
  std::string summary(llvm::ArrayRef<uint64_t> Defined);

  CacheFolder Folder;
  IncludeScanner &Scanner;
  UnitOutlines Expanded;
  Dependencies Reads;
  std::string Key;
  std::set<std::string> EditedFiles;
  std::vector<Job> EditedUnits;
};

} // namespace cudatidy
