// It shares no code with the checker, and not its method either: it has no
// clocks, and looks at every state that the machine can be in.
#include "engine/Ring.h"

#include <algorithm>
#include <map>
#include <set>

namespace cudatidy::test {
namespace {

using enum Step::Kind;

constexpr int MostWarps = 3, MostStages = 3;

/// One execution of a step.
struct Action {
  Step Does;
  int Stage = 0, Lap = 0;
  int Group = 0; ///< How many its warp has committed before it.

  [[nodiscard]] int barrier() const {
    return (Does.Barrier * MostStages) + Stage;
  }
  [[nodiscard]] bool writes() const {
    return Does.Is != Load && Does.Is != BulkStore;
  }
  [[nodiscard]] bool conflictsWith(const Action &Other) const {
    const bool OtherHalf = Does.Is == BulkLoad && Other.Does.Is == BulkLoad &&
                           Does.Value != Other.Does.Value;
    return Does.Is < Commit && Other.Does.Is < Commit && Stage == Other.Stage &&
           !OtherHalf && (writes() || Other.writes());
  }
};

struct BarrierState {
  int8_t Phase = 0, Arrived = 0, Halves = 0;
  uint8_t Members = 0; ///< A bit for each warp that has joined a named one.

  auto operator<=>(const BarrierState &) const = default;
};

/// A warp, and the index of one of its actions.
using Position = std::pair<int8_t, int8_t>;

struct State {
  std::array<int8_t, MostWarps> Next = {};
  std::array<bool, MostWarps> Joined = {}; ///< At its next action.
  std::array<BarrierState, size_t{2} * MostStages> Barriers = {};
  std::vector<Position> InFlight; ///< Sorted.

  auto operator<=>(const State &) const = default;
};

std::vector<Action> unrolled(const Ring &Pipeline,
                             const std::vector<Step> &Steps) {
  std::vector<Action> All;
  int Groups = 0;
  for (int Round = 0; Round < Pipeline.rounds(); ++Round)
    for (const Step &S : Steps) {
      const int Item = Round - S.Lag, Lap = Item / Pipeline.Stages;
      const bool HasItem = Item >= 0 && Item < Pipeline.Items &&
                           (S.Is != NamedSync || Lap >= S.Value);
      if (S.Is == Commit)
        ++Groups;
      else if (HasItem || S.Is == WaitGroups)
        All.push_back({S, HasItem ? Item % Pipeline.Stages : 0, Lap, Groups});
    }
  return All;
}

class Search {
public:
  explicit Search(const Ring &Pipeline) : Pipeline(Pipeline) {
    Warps.assign(Pipeline.Consumers + 1, unrolled(Pipeline, Pipeline.Consume));
    Warps.front() = unrolled(Pipeline, Pipeline.Produce);
  }

  std::string run() {
    reach({});
    while (!Open.empty() && Mishap.empty()) {
      const State &Now = *Open.back();
      Open.pop_back();
      expand(Now);
    }
    return Mishap;
  }

private:
  [[nodiscard]] const Action &at(Position P) const {
    return Warps[P.first][P.second];
  }

  void reach(State Next) {
    if (const auto [Known, IsNew] = Seen.insert(std::move(Next)); IsNew)
      Open.push_back(&*Known);
  }

  void expand(const State &Now) {
    std::vector<Position> Ready;
    for (int Warp = 0; Warp < std::ssize(Warps); ++Warp)
      if (Now.Next[Warp] < std::ssize(Warps[Warp]))
        Ready.emplace_back(Warp, Now.Next[Warp]);
    bool Moves = Ready.empty();
    for (const Position P : Ready) {
      auto Conflicts = [&](Position Other) {
        return Other != P && at(P).conflictsWith(at(Other));
      };
      if (std::ranges::any_of(Ready, Conflicts) ||
          std::ranges::any_of(Now.InFlight, Conflicts))
        Mishap = "two accesses overlap";
      if (State Next = Now; start(Next, P)) {
        reach(std::move(Next));
        Moves = true;
      }
    }
    for (const Position P : Now.InFlight)
      if (State Next = Now; finish(Next, P)) {
        reach(std::move(Next));
        Moves = true;
      }
    if (!Moves)
      Mishap = "a deadlock";
  }

  /// An operation on a barrier must find it in the same phase in every run.
  BarrierState &barrierOf(State &Now, Position P) {
    BarrierState &Own = Now.Barriers[at(P).barrier()];
    if (Phases.try_emplace(P, Own.Phase).first->second != Own.Phase)
      Mishap = "an operation pairs with either of two phases";
    return Own;
  }

  void count(State &Now, Position P, int Arrivals, int Halves) {
    BarrierState &Own = barrierOf(Now, P);
    const int Expected = Pipeline.Counts[at(P).Does.Barrier];
    Own.Arrived += Arrivals;
    Own.Halves += Halves;
    if (Own.Arrived > Expected)
      Mishap = "too many arrivals";
    if (Own.Arrived == Expected && Own.Halves == 0)
      Own = {.Phase = static_cast<int8_t>(Own.Phase + 1)};
  }

  /// Says whether the warp moves.
  bool meet(State &Now, Position P) {
    uint8_t &Members = Now.Barriers[at(P).barrier()].Members;
    const bool IsMember = ((Members >> P.first) & 1) != 0;
    if (std::exchange(Now.Joined[P.first], false))
      return !IsMember;
    if (IsMember)
      Mishap = "a warp arrives twice";
    Members |= 1 << P.first;
    count(Now, P, 1, 0);
    if (at(P).Does.Is == NamedSync) {
      Now.Joined[P.first] = true;
      --Now.Next[P.first];
    }
    return true;
  }

  /// Says whether the action can start.
  bool start(State &Now, Position P) {
    const Action &Own = at(P);
    ++Now.Next[P.first];
    switch (Own.Does.Is) {
    case Load:
    case Store:
      return true;
    case WaitGroups:
      return std::ranges::none_of(Now.InFlight, [&](Position Other) {
        return Other.first == P.first &&
               at(Other).Group < Own.Group - Own.Does.Value;
      });
    case Arrive:
      count(Now, P, 1, Own.Does.Value);
      return true;
    case Wait:
      if ((Now.Barriers[Own.barrier()].Phase + Own.Lap + Own.Does.Value) % 2 ==
          0)
        return false;
      barrierOf(Now, P);
      return true;
    case NamedArrive:
    case NamedSync:
      return meet(Now, P);
    default:
      Now.InFlight.insert(std::ranges::lower_bound(Now.InFlight, P), P);
      return true;
    }
  }

  /// Says whether the asynchronous operation can end.
  bool finish(State &Now, Position P) {
    // Only the producer, which is the first warp, makes such arrivals.
    if (at(P).Does.Is == ArriveOnCopies && Now.InFlight.front() != P)
      return false;
    std::erase(Now.InFlight, P);
    if (at(P).Does.Is == ArriveOnCopies)
      count(Now, P, 1, 0);
    else if (at(P).Does.Is == BulkLoad)
      count(Now, P, 0, -1);
    return true;
  }

  const Ring &Pipeline;
  std::vector<std::vector<Action>> Warps;
  std::set<State> Seen;
  std::vector<const State *> Open;
  std::map<Position, int> Phases;
  std::string Mishap;
};

} // namespace

std::string findMishap(const Ring &Pipeline) { return Search(Pipeline).run(); }

} // namespace cudatidy::test
