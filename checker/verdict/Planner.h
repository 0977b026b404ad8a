// Turns what the host says of a launch into concrete scenarios.
#pragma once

#include "logic/Solver.h"
#include "verdict/KernelRun.h"
#include "verdict/Sizes.h"

namespace cudatidy {

/// A scenario whose block may still be open.
struct Draft {
  Scenario World;
  Term Goal; ///< What its values must satisfy, whatever else changes.
  std::array<bool, 3> OpenBlock = {}, OpenGrid = {};
  int64_t OpenBlocks =
      1; ///< Along an open axis of the grid that threads do not span.
};

class Planner {
public:
  explicit Planner(const KernelRun &Run);

  /// A draft with ordinary sizes for each way that the host sets the launch up.
  [[nodiscard]] std::vector<Draft> cases() const;
  /// \p D with sizes that leave a remainder, if the code provides for that.
  [[nodiscard]] std::vector<Draft> uneven(const Draft &D) const;
  /// \p D with the blocks that the runtime or the user's data may give it.
  [[nodiscard]] std::vector<Draft> picked(const Draft &D) const;
  /// \p D with its stated sizes at their highest, and at their lowest.
  [[nodiscard]] std::vector<Draft> atStatedEnds(const Draft &D) const;
  /// \p D with its one size at 0, if the grid allows that and a guard then
  /// wraps.
  [[nodiscard]] std::optional<Draft> emptied(Draft D) const;
  /// \p D changed so that the launch-wide part of \p E's guard holds.
  [[nodiscard]] std::optional<Draft> reaching(const Draft &D,
                                              const Event &E) const;
  /// \p D with small integers in memory, and in what they are compared with.
  [[nodiscard]] Draft withSmallData(Draft D) const;
  /// \p D with every size set to \p Size.
  [[nodiscard]] Draft scaled(Draft D, int64_t Size) const;

  /// The blocks worth trying for \p D, the likeliest first. With \p Small,
  /// those of at most a warp.
  [[nodiscard]] std::vector<Triple> blocks(const Draft &D, bool Small) const;
  /// None if \p D cannot be a valid launch with \p Block.
  [[nodiscard]] std::optional<Scenario> settle(const Draft &D,
                                               const Triple &Block) const;

private:
  [[nodiscard]] std::vector<Draft> casesUnder(Term Given) const;
  [[nodiscard]] bool isUnrelated(Term Extent) const;
  [[nodiscard]] bool isModerate(const Assignment &Values) const;
  bool solve(Draft &D, Term SharedBytes) const;
  [[nodiscard]] int64_t ordinarySize() const;
  [[nodiscard]] std::optional<int64_t> roundingStep(const Draft &D,
                                                    Term Size) const;
  [[nodiscard]] bool isGuardedAgainst(Term Size) const;
  [[nodiscard]] Term isValid() const;

  const KernelRun &Run;
  const Launch &Site;
  const KernelTrace &K;
  TermPool &Pool;
  Term Reached; ///< The launch happens, and the kernel's assertions hold.
  std::vector<Term>
      Sizes; ///< Every unknown that the launch or the kernel uses.
  llvm::DenseSet<Term> KernelInputs;
  int64_t Ordinary;
  mutable Solver Logic;
};

} // namespace cudatidy
