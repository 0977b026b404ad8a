#include "driver/QuietRuns.h"

namespace cudatidy {

/// Edits leave stale runs behind, so an entry starts afresh at this many.
constexpr size_t MostRuns = 4096;

QuietRuns::Entry &QuietRuns::entryFor(const std::string &Topic) {
  std::vector<std::string> Inputs = Setting;
  llvm::append_values(Inputs, "quiet runs", Topic);
  for (std::string &Input : Inputs)
    Input = Home.portable(Input);
  const auto [Known, IsNew] = Entries.try_emplace(cacheKey(Inputs));
  const std::optional<CacheEntry> Stored =
      IsNew ? Folder.load(Known->first) : std::nullopt;
  if (Stored && Stored->Parts.size() < 2 * MostRuns)
    for (size_t I = 0; I + 1 < Stored->Parts.size(); I += 2)
      Known->second.Runs.emplace(Stored->Parts[I], Stored->Parts[I + 1]);
  return Known->second;
}

std::optional<std::string> QuietRuns::find(const std::string &Topic,
                                           const std::string &Key) {
  const Entry &Known = entryFor(Topic);
  const auto Found = Known.Runs.find(Key);
  return Found == Known.Runs.end() ? std::nullopt
                                   : std::optional(Found->second);
}

void QuietRuns::add(const std::string &Topic, const std::string &Key,
                    const std::string &Value) {
  Entry &Known = entryFor(Topic);
  Known.Runs[Key] = Value;
  Known.Changed = true;
}

void QuietRuns::save() const {
  for (const auto &[Name, Known] : Entries) {
    std::vector<llvm::StringRef> Parts;
    for (const auto &[Key, Value] : Known.Runs)
      llvm::append_values(Parts, Key, Value);
    if (Known.Changed)
      Folder.store(Name, Parts);
  }
}

} // namespace cudatidy
