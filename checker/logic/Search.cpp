// A local search for satisfying values. The conditions on a path through host
// code are many but shallow, and this settles nearly all of them in
// microseconds, with the round numbers that make a witness believable.
#include "logic/Rewrite.h"
#include "logic/Solver.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

#include <cmath>
#include <numeric>

namespace cudatidy {
namespace {

/// Evaluations of a conjunct that one search may spend.
constexpr unsigned Effort = 2000;
constexpr unsigned DeepestDistance = 5;
constexpr int64_t LargestCandidate = int64_t{1} << 40;

class Search {
public:
  Search(Assignment &Values, Term Goal)
      : Values(Values), Parts(conjuncts(Goal)) {}

  bool run() {
    for (const Term Part : Parts)
      if (Part.is(Op::Equals) && isFree(Part[0])) {
        Values.set(Part[0], Part.value());
        Pinned.insert(Part[0]);
      }
    while (Spent < Effort) {
      const auto IsBroken = [&](Term Part) { return !Values.satisfies(Part); };
      if (llvm::none_of(Parts, IsBroken))
        return true;
      // Mending a later part may be what lets an earlier one move.
      if (llvm::none_of(Parts, [&](Term Part) {
            return Spent < Effort && IsBroken(Part) && improve(Part);
          }))
        return false;
    }
    return false;
  }

private:
  /// How many comparisons stand between \p Condition and being \p Wanted.
  unsigned distance(Term Condition, bool Wanted, unsigned Depth = 0) {
    if (Values.valueOf(Condition) == (Wanted ? 1 : 0))
      return 0;
    if (Condition.is(Op::Not))
      return distance(Condition[0], !Wanted, Depth);
    if (!Condition.is(Op::And) || Depth == DeepestDistance)
      return 1;
    unsigned Result = Wanted ? 0 : std::numeric_limits<unsigned>::max();
    for (const Term Part : Condition.operands()) {
      const unsigned Own = distance(Part, Wanted, Depth + 1);
      Result = Wanted ? Result + Own : std::min(Result, Own);
    }
    return Result;
  }

  const llvm::SmallVector<Term, 4> &partsWith(Term Unknown) {
    const auto [Known, IsNew] = Users.try_emplace(Unknown);
    const uint64_t Signature = Unknown.node()->Signature;
    if (IsNew)
      llvm::copy_if(Parts, std::back_inserter(Known->second), [&](Term Part) {
        return (Part.node()->Signature & Signature) != 0;
      });
    return Known->second;
  }

  /// Where \p Subject would reach \p Bound if it were linear in \p Unknown.
  std::optional<int64_t> root(Term Unknown, Term Subject, int64_t Bound) {
    const int64_t From = Values.valueOf(Unknown);
    const int64_t Step = std::max<int64_t>(std::abs(From), 1024);
    const int64_t Here = Values.valueOf(Subject);
    Values.set(Unknown, From + Step);
    const int64_t There = Values.valueOf(Subject);
    Values.set(Unknown, From);
    if (Here == NoValue || There == NoValue || Here == There)
      return std::nullopt;
    const double Move =
        (static_cast<double>(Bound) - static_cast<double>(Here)) *
        static_cast<double>(Step) /
        (static_cast<double>(There) - static_cast<double>(Here));
    if (std::abs(Move) > static_cast<double>(LargestCandidate))
      return std::nullopt;
    return From + std::llround(Move);
  }

  /// Values worth trying for \p Unknown, the most believable first.
  llvm::SmallSetVector<int64_t, 32> candidates(Term Unknown, Term Broken) {
    const int64_t Now = Values.valueOf(Unknown);
    llvm::SmallVector<int64_t, 16> Round;
    llvm::SmallVector<int64_t, 16> Exact;
    walk(Broken, [&](Term T) {
      if (!T.is(Op::AtMost) && !T.is(Op::Equals) && !T.is(Op::Below))
        return Exact.size() < 32;
      const Term Subject = T.is(Op::Below) ? T[0] - T[1] : T[0];
      if (const auto Root = root(Unknown, Subject, T.value())) {
        const auto Size = static_cast<uint64_t>(std::max<int64_t>(*Root, 1));
        Round.append({static_cast<int64_t>(std::bit_floor(Size)),
                      static_cast<int64_t>(std::bit_floor(Size) * 2),
                      static_cast<int64_t>(std::bit_floor(Size) / 2)});
        Exact.append({*Root, *Root + 1, *Root - 1});
      }
      // For remainders, which have no slope.
      if (Range{0, LargestCandidate}.contains(T.value()))
        Exact.append({Now + T.value(), T.value()});
      for (const Term Operand : Subject.operands())
        if (Subject.is(Op::Mod) && Values.valueOf(Operand) > 0 &&
            Values.valueOf(Operand) < LargestCandidate) {
          const int64_t Modulus = Values.valueOf(Operand);
          Round.push_back((Now / Modulus + 1) * Modulus + T.value() % Modulus);
        }
      return Exact.size() < 32;
    });
    llvm::SmallSetVector<int64_t, 32> Result;
    Exact.append({1024, 256, 128, 64, 32, 16, 8, 4, 2, 1, 65536, Now + 1, 0});
    for (const bool Positive : {true, false})
      for (const int64_t Value : llvm::concat<int64_t>(Round, Exact))
        if ((Value > 0) == Positive && Value != Now &&
            Unknown.range().contains(Value))
          Result.insert(Value);
    return Result;
  }

  /// Makes the move that brings \p Broken closer and breaks the least else.
  bool improve(Term Broken) {
    const unsigned Before = distance(Broken, true);
    std::optional<std::pair<Term, int64_t>> Best;
    int BestChange = std::numeric_limits<int>::max();
    const std::vector<Term> Unknowns = unknownsOf(Broken);
    for (const Term Unknown : llvm::reverse(Unknowns)) {
      if (Pinned.contains(Unknown))
        continue;
      const int64_t Old = Values.valueOf(Unknown);
      const int Base = cost(Unknown);
      for (const int64_t Value : candidates(Unknown, Broken)) {
        Values.set(Unknown, Value);
        ++Spent;
        if (Tried.contains({Unknown, Value}) ||
            distance(Broken, true) >= Before)
          continue;
        const int After = cost(Unknown);
        const int Change = 2 * (After - Base) + (Value <= 0 ? 1 : 0);
        if (Change < BestChange)
          std::tie(Best, BestChange) =
              std::tuple(std::pair(Unknown, Value), Change);
        if (After <= Base - static_cast<int>(Before) && Value > 0)
          break;
      }
      Values.set(Unknown, Old);
      if (BestChange <= -2 * static_cast<int>(Before) || Spent >= Effort)
        break;
    }
    if (!Best)
      return false;
    Tried.insert(*Best);
    Values.set(Best->first, Best->second);
    return true;
  }

  int cost(Term Unknown) {
    int Total = 0;
    for (const Term Part : partsWith(Unknown)) {
      Total += static_cast<int>(distance(Part, true));
      ++Spent;
    }
    return Total;
  }

  Assignment &Values;
  llvm::SmallVector<Term, 8> Parts;
  llvm::DenseMap<Term, llvm::SmallVector<Term, 4>> Users;
  llvm::DenseSet<std::pair<Term, int64_t>> Tried;
  llvm::DenseSet<Term> Pinned; ///< The goal gives their values outright.
  unsigned Spent = 0;
};

} // namespace

void approach(Assignment &Values, Term Goal, Term Unknown, int64_t Target) {
  int64_t Holds = Values.valueOf(Unknown);
  for (int64_t Fails = Target, Next = Target; Next != Holds;
       Next = std::midpoint(Holds, Fails)) {
    Values.set(Unknown, Next);
    (Values.satisfies(Goal) ? Holds : Fails) = Next;
  }
  Values.set(Unknown, Holds);
}

void shrink(Assignment &Values, Term Goal, llvm::ArrayRef<Term> Unknowns) {
  for (const Term Unknown : Unknowns)
    if (const int64_t Least = std::max<int64_t>(Unknown.range().Low, 1);
        Values.valueOf(Unknown) > Least)
      approach(Values, Goal, Unknown, Least);
}

bool adjust(Assignment &Values, Term Goal) {
  return !Goal.isFalse() && Search(Values, Goal).run();
}

} // namespace cudatidy
