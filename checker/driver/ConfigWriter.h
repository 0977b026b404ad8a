// `--write-config`.
#pragma once

#include "driver/Config.h"

#include <set>

namespace cudatidy {

/// Adds \p Folders to the `.cuda-tidy` of the working folder, which need not
/// exist, and changes no other setting. Where that is in doubt it writes
/// nothing, and prints the lines to add to \p Out.
llvm::Error saveIncludeFolders(const std::set<std::string> &Folders,
                               llvm::ArrayRef<const Rule *> Rules,
                               llvm::raw_ostream &Out);

} // namespace cudatidy
