// Which unit defines each function that another calls, guessed from tokens.
#pragma once

#include "driver/project/UnitOutlines.h"

namespace cudatidy {

/// Higher for the likelier of the units that define what \p Caller calls.
std::pair<size_t, ptrdiff_t> kinship(const Job &Caller, const Job &Callee);

/// Whether \p Work, with the outline \p Own, calls a function of the project
/// that it does not define.
bool mayNeedDefiners(const Job &Work, const FileOutline &Own,
                     IncludeScanner &Scanner);

class DefinerIndex {
public:
  DefinerIndex(llvm::ArrayRef<Job> Units, UnitOutlines &Outlines);

  /// For the functions that unit \p Caller names. Where two units are equally
  /// likely to define one, neither is taken.
  [[nodiscard]] std::vector<Definer> of(size_t Caller,
                                        IncludeScanner &Scanner) const;

private:
  llvm::ArrayRef<Job> Units;
  UnitOutlines &Outlines;
  llvm::StringMap<std::set<size_t>> ByName;
};

} // namespace cudatidy
