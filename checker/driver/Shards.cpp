#include "driver/Shards.h"

#include "frontend/SourceFiles.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// Jobs that go to one shard.
class Groups {
public:
  /// The jobs of one file are together, and so are those for one header.
  explicit Groups(ArrayRef<Job> Jobs) : Classes(Jobs.size()) {
    for (const Job &Work : Jobs)
      Weights.push_back(Work.OnlyAsCaller ? 0 : weightOf(Work.File));
    for (const auto [I, Work] : enumerate(Jobs))
      for (const StringRef File :
           concat<const std::string>(ArrayRef(Work.File), Work.Headers))
        join(I, JobOf.try_emplace(File, I).first->second);
  }

  void join(size_t A, size_t B, size_t MostWeight = SIZE_MAX) {
    A = Classes.findLeader(A);
    B = Classes.findLeader(B);
    const size_t Sum = Weights[A] + Weights[B];
    if (A == B || Sum > MostWeight)
      return;
    Weights[A] = Weights[B] = 0;
    Weights[Classes.join(A, B)] = Sum;
  }

  /// The shard of each job. The heaviest group goes to the lightest shard.
  [[nodiscard]] std::vector<unsigned> deal(unsigned Count) const {
    auto Order = to_vector(seq<size_t>(Weights.size()));
    sort(Order, [&](size_t A, size_t B) {
      return std::pair(Weights[B], A) < std::pair(Weights[A], B);
    });
    std::vector<size_t> Loads(std::min<size_t>(Count, Order.size()));
    std::vector<unsigned> Shards(Order.size());
    for (const size_t Leader : Order) {
      Shards[Leader] = min_element(Loads) - Loads.begin();
      Loads[Shards[Leader]] += Weights[Leader];
    }
    for (const size_t I : Order)
      Shards[I] = Shards[Classes.findLeader(I)];
    return Shards;
  }

  [[nodiscard]] size_t totalWeight() const { return sum_of(Weights); }
  [[nodiscard]] size_t jobFor(StringRef File) const {
    return JobOf.lookup(File);
  }

private:
  IntEqClasses Classes;
  std::vector<size_t> Weights; ///< A group's is at its leader.
  StringMap<size_t> JobOf;
};

/// \p Needed, with all that call them.
std::vector<bool> withCallers(std::vector<bool> Needed, ArrayRef<Link> Links) {
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const Link &L : Links)
      if (Needed[L.Callee] && !Needed[L.Caller])
        Needed[L.Caller] = Grew = true;
  return Needed;
}

} // namespace

Expected<Shard> Shard::parse(StringRef Text) {
  const auto [First, Second] = Text.split('/');
  unsigned Number = 0, Count = 0;
  if (!to_integer(First, Number, 10) || !to_integer(Second, Count, 10) ||
      Count == 0)
    return createStringError(
        "expected I/N, such as 2/4 for the second of four");
  if (Number == 0 || Number > Count)
    return createStringError(formatv(
        "there is no shard {0}: they count from 1 to {1}", Number, Count));
  return Shard{Number - 1, Count};
}

size_t weightOf(const std::string &File) {
  // Even an empty file takes a start, and the large template libraries outweigh
  // all else.
  constexpr size_t StartWeight = 1 << 13, LibraryWeight = 1 << 18;
  const std::string Content = sourceText(File);
  const StringRef Text = Content;
  const size_t Libraries =
      count_if(std::array{"thrust/", "cub/", "torch/", "cutlass/", "cute/"},
               [&](StringRef Folder) {
                 return Text.contains("<" + Folder.str()) ||
                        Text.contains('"' + Folder.str());
               });
  // A checkout may have either kind of line end.
  return StartWeight + Text.size() - Text.count('\r') +
         (LibraryWeight * Libraries);
}

void keepShard(Plan &Work, Shard Part) {
  Groups All(Work.Jobs);
  // A caller in another shard is checked twice. Groups of up to a third of a
  // shard avoid much of that, and still deal out evenly.
  const size_t MostWeight = All.totalWeight() / Part.Count / 3;
  for (const Link &L : Work.Links)
    All.join(L.Caller, L.Callee, MostWeight);
  const std::vector<unsigned> Shards = All.deal(Part.Count);

  std::vector<bool> Own;
  for (const auto [Each, Index] : zip_equal(Work.Jobs, Shards)) {
    Each.OnlyAsCaller |= Index != Part.Index;
    Own.push_back(!Each.OnlyAsCaller);
  }
  const std::vector<bool> Needed = withCallers(Own, Work.Links);
  erase_if(Work.Links, [&](const Link &L) { return !Needed[L.Callee]; });
  erase_if(Work.Fallbacks, [&](const Job &Alone) {
    return Shards[All.jobFor(Alone.File)] != Part.Index;
  });
  Work.MayBeEmpty |= Part.Count > 1;
}

} // namespace cudatidy
