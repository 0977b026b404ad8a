#include "verdict/Levels.h"

#include <algorithm>
#include <array>

namespace cudatidy {
namespace {

using enum Assumption;

/// The assumptions under which a fault is still a warning, because the code
/// itself provides for the case. Any other makes it only possible.
constexpr std::array ProvidedFor = {
    HostChoice,  // Each way was written to be taken.
    TriedBlock,  // Whichever block was meant, the fault is there.
    PickedBlock, // The code takes whatever it is given.
    Remainder,   // The code rounds up or guards for it.
    DataSize,    // The code's own checks say which sizes it accepts.
    StatedSize,  // The project says that it occurs.
    TargetGpu,   // The build names it.
    Unintended,  // A leak or a pattern of bytes has no use.
    DataBranch,  // Both ways were written to be taken.
    DataIndex,   // The array was made for every index.
    Timing,      // The hardware promises no order.
};

constexpr auto Notes = std::to_array<
    std::pair<Assumption, llvm::StringLiteral>>({
    {StatedSize, "the configuration's Ranges allow this size"},
    {DataBranch, "this assumes that the data lets that thread through"},
    {DataIndex, "this assumes that an index from data comes to that element"},
    {DataCollides,
     "this assumes that the data does not keep the threads apart"},
    {DisputedOrder, "the PTX manual asks for this order, but no GPU has been "
                    "seen to need it"},
    {IdleWarpStalls, "this assumes that a warp with no work stalls for a whole "
                     "lap of the ring"},
    {UnsolvedLaunch, "no values were found that meet all of the host's "
                     "conditions, so these may not occur"},
    {TriedGrid, "this assumes a grid of that many blocks"},
    {FullBlock, "a block of a less usual shape avoids this"},
    {UnluckySize, "other sizes avoid this, and code out of sight may see to it "
                  "that only those occur"},
    {UnrelatedUnknowns,
     "this assumes that code out of sight does not keep these "
     "values in step"},
});

} // namespace

Certainty certaintyOf(const Assumptions &Made) {
  Certainty Least = Certainty::Always;
  for (uint8_t Number = 0; Number <= static_cast<uint8_t>(Last); ++Number)
    if (const Assumption One{Number}; Made.has(One))
      Least = std::max(Least, std::ranges::count(ProvidedFor, One) != 0
                                  ? Certainty::Sometimes
                                  : Certainty::Possible);
  return Least;
}

llvm::SmallVector<llvm::StringRef, 2> describe(const Assumptions &Made) {
  llvm::SmallVector<llvm::StringRef, 2> Sentences;
  for (const auto &[One, Sentence] : Notes)
    if (Made.has(One))
      Sentences.push_back(Sentence);
  return Sentences;
}

} // namespace cudatidy
