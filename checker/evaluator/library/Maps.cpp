// Maps whose keys are spelt out. Whatever its real layout, a map is held as a
// pointer to an object that has a slot for each key.
#include "evaluator/library/Summaries.h"

#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cudatidy {
namespace {

/// The literal that a key of \p Argument is made of, if it is.
const StringLiteral *literalOf(const Expr &Argument) {
  return dyn_cast<StringLiteral>(Argument.IgnoreUnlessSpelledInSource());
}

std::optional<uint64_t> hashOfKey(Evaluator &E, const Call &C) {
  const Expr *Key = C.Arguments[0];
  if (const StringLiteral *Text = Key ? literalOf(*Key) : nullptr)
    return llvm::xxh3_64bits(Text->getBytes());
  if (!Key || !Key->getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  const std::optional<int64_t> Number = E.valueOf(C, 0).constant();
  return Number ? std::optional(llvm::xxh3_64bits(std::to_string(*Number)))
                : std::nullopt;
}

bool create(Evaluator &E, Call &C) {
  if (!C.Values.empty())
    return false;
  Object &Slots = E.memory().fresh(Space::Heap, {}, E.guard());
  Slots.Held.Elsewhere = Contents::Rest::Unknown;
  E.poke({C.This}, Slots.Address, Scalar::pointer());
  return true;
}

/// Any other key may be one of those, so the call is then opaque, and the map's
/// values are no longer known.
bool lookUp(Evaluator &E, Call &C) {
  constexpr unsigned SlotBits = 36;
  const std::optional<uint64_t> Hash = hashOfKey(E, C);
  const int64_t Bytes = E.typeRef(C.ResultType.getNonReferenceType()).bytes();
  const Term Slots = E.peek({C.This}, Scalar::pointer());
  if (!Hash || Bytes == 0 || !soleObject(Slots) ||
      soleObject(Slots)->Where != Space::Heap)
    return false;
  C.Result = Slots + (static_cast<int64_t>(*Hash >> (64 - SlotBits)) * Bytes);
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"std::map::new std::unordered_map::new", 0, create},
    {"std::map::operator[] std::map::at std::unordered_map::operator[] "
     "std::unordered_map::at",
     1, lookUp},
    {"std::map::delete std::unordered_map::delete", 0, noEffect},
});

} // namespace

llvm::ArrayRef<SummaryEntry> mapSummaries() { return Entries; }

} // namespace cudatidy
