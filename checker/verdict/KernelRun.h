#pragma once

#include "detectors/Fault.h"
#include "execution/LoopNest.h"
#include "trace/HostRun.h"
#include "verdict/Levels.h"
#include "verdict/Question.h"

namespace cudatidy {

struct ReplayOptions {
  /// For extents that the code does not show.
  std::optional<Triple> AssumedBlock, AssumedGrid;
};

/// What replaying a kernel under one launch has shown.
struct Exploration {
  std::vector<Fault> Faults;
  /// By index: a scenario in which the event surely happens, or null.
  std::vector<std::shared_ptr<const Scenario>> Reaches;
  /// The first scenario; null if no valid launch was found.
  std::shared_ptr<const Scenario> Typical;
  /// One scenario for each block that the launch may have.
  std::vector<std::shared_ptr<const Scenario>> Shapes;
  std::vector<ReplayGap> Gaps;
  bool WithinBudget = true;
};

/// Whether the host is shown never to come to \p Site.
bool isNeverLaunched(const Launch &Site);

/// One kernel under one launch, as the rules see it.
class KernelRun {
public:
  KernelRun(const HostRun &Host, const Launch &Site,
            const ReplayOptions &Options)
      : Host(Host), Site(Site), Code(*Site.Run), Shape(Code), Options(Options) {
  }

  /// The first call does the replaying.
  [[nodiscard]] const Exploration &explored() const;
  /// The faults of the given kinds, the most certain first.
  [[nodiscard]] std::vector<const Fault *>
  faults(std::initializer_list<Fault::Kind> Kinds) const;
  [[nodiscard]] const Scenario *scenarioWith(const Event &E) const {
    return explored().Reaches[E.Index].get();
  }

  /// Whether the host is shown never to make this launch.
  [[nodiscard]] bool isDead() const;
  /// Static plus dynamic; none if that hangs on an unknown other than the
  /// block.
  [[nodiscard]] std::optional<int64_t>
  sharedBytesIn(const Scenario &World) const;

  const HostRun &Host;
  const Launch &Site;
  const KernelTrace &Code;
  const LoopNest Shape;
  const ReplayOptions &Options;

private:
  mutable std::optional<Exploration> Result;
};

} // namespace cudatidy
