// Remembers the host runs whose kernels drew no finding, so that a kernel in a
// header, or one that an edit has not touched, is not replayed again.
#pragma once

#include "driver/Checkout.h"
#include "frontend/CacheFolder.h"

#include <map>

namespace cudatidy {

class QuietRuns {
public:
  /// \p Setting tells apart the programs and configurations that share \p
  /// Folder.
  QuietRuns(const CacheFolder &Folder, std::vector<std::string> Setting,
            Checkout Home)
      : Folder(Folder), Setting(std::move(Setting)), Home(std::move(Home)) {}

  /// The runs of one \p Topic, a kernel's file, share an entry of the cache.
  std::optional<std::string> find(const std::string &Topic,
                                  const std::string &Key);
  void add(const std::string &Topic, const std::string &Key,
           const std::string &Value);

  /// Stores the entries that have grown. Of two processes, the later one wins.
  void save() const;

private:
  struct Entry {
    std::map<std::string, std::string> Runs;
    bool Changed = false;
  };

  Entry &entryFor(const std::string &Topic);

  const CacheFolder &Folder;
  std::vector<std::string> Setting;
  Checkout Home;
  std::map<std::string, Entry> Entries; ///< By key in the cache.
};

} // namespace cudatidy
