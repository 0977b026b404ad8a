// The parts of cuda-byte-count.
#pragma once

#include "support/HostNotes.h"

namespace cudatidy {

/// A way in which a byte count does not suit the elements that it is for.
struct Miscount {
  enum class Kind : uint8_t { NoSizeof, WrongSizeof, PartlyScaled };

  Kind Is;
  TypeRef Element;
  Term Meant; ///< The bytes that were presumably meant; null if not known.
};

/// How \p Count would be wrong for elements of \p Element, going by how it was
/// computed. It takes other evidence to show that it is.
std::optional<Miscount> suspectMiscount(const ByteCount &Count,
                                        const TypeRef &Element);

/// Reports that the count of \p E is wrong in that way, with the fix.
FindingBuilder reportMiscount(Reporter &Report, const Event &E,
                              const Witness &Found, const ByteCount &Count,
                              const Miscount &How);

/// Reports copies and fills.
void checkTransfers(const HostRun &Run, Reporter &Report);
void checkTemporaryStorage(const HostRun &Run, Reporter &Report);
/// Reports the allocations whose miscounted size the kernel overruns.
void checkAllocationSizes(const KernelRun &Run, Reporter &Report);

} // namespace cudatidy
