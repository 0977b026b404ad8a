// Says why a header is missing, and where to get it.
#pragma once

#include "driver/Check.h"
#include "driver/project/SourceTree.h"

namespace cudatidy {

class MissingHeaders {
public:
  /// One problem for each step that would bring some of \p Missing, which
  /// \p Work includes.
  std::vector<Problem> describe(llvm::ArrayRef<MissingHeader> Missing,
                                const Job &Work, const Config &Configured);

private:
  std::map<std::string, SourceTree> Trees; ///< By root.
};

} // namespace cudatidy
