#pragma once

#include "findings/Finding.h"
#include "findings/ReportedGap.h"
#include "findings/UserFrames.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

#include <deque>
#include <set>

namespace cudatidy {

class Reporter;
class Rule;
struct Gap;
struct ParseError;

/// Where a user would look for \p At: a macro argument where it is written, and
/// anything else from a macro where the macro is used.
Location locate(const Place &At);

/// Adds to a finding that has just been reported.
class FindingBuilder {
public:
  FindingBuilder(Finding &Target, Reporter &Owner)
      : Target(Target), Owner(Owner) {}

  /// Where the user's code has \p E.
  UserFrame frameOf(const Event &E);

  /// Ignores a place that is not valid, and a note that is already there.
  FindingBuilder &note(const Place &At, const llvm::Twine &Message);

  /// Likewise, for a place whose line the reader needs to see.
  FindingBuilder &quote(const Place &At, const llvm::Twine &Message);

  /// Says that the witness needs \p Name to be \p Size. Possible findings of
  /// one rule that need the same sizes have one cause, and the soonest is kept.
  void needsSize(llvm::StringRef Name, int64_t Size);

  /// Attaches a witness. \p Make is not called for a finding that will not be
  /// shown, since it may take a replay.
  FindingBuilder &show(llvm::function_ref<Evidence()> Make);

  /// Adds to the finding's fix. An edit that cannot be made, because it is
  /// inside a macro's definition, withdraws the whole fix.
  FindingBuilder &replace(const Place &Tokens, const llvm::Twine &Text);
  FindingBuilder &insertBefore(const Place &Tokens, const llvm::Twine &Text);
  FindingBuilder &insertAfter(const Place &Tokens, const llvm::Twine &Text);

private:
  enum class Anchor : uint8_t { Over, Before, After };
  FindingBuilder &edit(const Place &Tokens, Anchor Where,
                       const llvm::Twine &Text);

  Finding &Target;
  Reporter &Owner;
  bool FixWithdrawn = false;
};

/// Collects the findings of one unit.
class Reporter {
public:
  /// \p Options is `CheckOptions`, keyed `rule-name.Option`.
  Reporter(const llvm::StringMap<std::string> &Options, bool WantsPossible,
           llvm::StringRef ExcludedHeaders)
      : Options(Options), WantsPossible(WantsPossible),
        Frames(ExcludedHeaders) {}

  /// Names the kernel or host function that the next events and gaps belong to.
  void setRoot(const clang::FunctionDecl *Function, bool OnDevice) {
    Root = Function;
    Kernel = OnDevice ? Function : nullptr;
  }
  /// Names the rule that the next findings come from.
  void setRule(const Rule &R) { Current = &R; }

  FindingBuilder report(Level Severity, const Place &At,
                        const llvm::Twine &Message);

  /// Reports where the user's code has \p E.
  FindingBuilder report(Level Severity, const Event &E,
                        const llvm::Twine &Message);
  UserFrame frameOf(const Event &E) { return Frames.of(E, Kernel); }

  void gap(const Gap &Left);

  /// Says that a finding accounts for Clang's errors inside \p Tokens, so that
  /// they are not shown and the unit counts as checked.
  void explainErrorsIn(const Place &Tokens);
  [[nodiscard]] bool explains(const ParseError &Error) const;

  /// Whether the current rule already has an error or warning at \p At.
  [[nodiscard]] bool hasReported(const Place &At) const;

  /// Says that a finding accounts for what else goes wrong with the memory that
  /// comes from \p Origin, so that other rules can keep quiet about it.
  void blame(const Place &Origin) { Blamed.insert(Origin.key()); }
  [[nodiscard]] bool isBlamed(const Place &Origin) const {
    return Origin.isValid() && Blamed.contains(Origin.key());
  }

  /// The value of one of the current rule's options.
  [[nodiscard]] llvm::StringRef option(llvm::StringRef Name) const;
  [[nodiscard]] bool wantsPossible() const { return WantsPossible; }

  /// Whether `takeFindings` would keep \p Latest, if no more were made.
  [[nodiscard]] bool keeps(const Finding &Latest) const;

  /// How many findings have been made.
  [[nodiscard]] size_t count() const { return Findings.size(); }

  /// The findings, sorted: the most severe one of each rule at each location,
  /// for each kernel.
  std::vector<Finding> takeFindings();
  [[nodiscard]] std::vector<ReportedGap> gaps() const {
    return {Gaps.begin(), Gaps.end()};
  }

private:
  friend class FindingBuilder;

  void dropRepeatedCauses();

  const llvm::StringMap<std::string> &Options;
  bool WantsPossible;
  const Rule *Current = nullptr;
  UserFrames Frames;
  const clang::FunctionDecl *Root = nullptr, *Kernel = nullptr;
  std::deque<Finding> Findings;
  /// The names of the sizes that each possible finding needs.
  llvm::DenseMap<const Finding *, std::set<std::string>> Causes;
  std::set<ReportedGap> Gaps;
  llvm::StringSet<> Blamed;
  std::vector<std::pair<Location, Location>> Explained;
};

} // namespace cudatidy
