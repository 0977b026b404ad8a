// Keeps each unit's result for as long as nothing that it rests on changes.
#pragma once

#include "driver/Check.h"
#include "frontend/CacheFolder.h"
#include "frontend/Dependencies.h"

namespace cudatidy {

class ResultCache {
public:
  /// Does nothing if \p Settings has no cache folder.
  explicit ResultCache(const CheckSettings &Settings);

  /// A file that many units read is looked at once in the life of this object.
  std::optional<UnitResult> find(const Job &Work, const Config &Configured);

  /// Checks the unit, and keeps the result.
  [[nodiscard]] UnitResult check(const Job &Work,
                                 const Config &Configured) const;

private:
  [[nodiscard]] std::string keyOf(const Job &Work, const Config &Configured,
                                  const Checkout &Home) const;

  const CheckSettings &Settings;
  CacheFolder Folder;
  /// What all units' keys share; empty if there is to be no caching.
  std::vector<std::string> Common;
  Dependencies Now;
};

} // namespace cudatidy
