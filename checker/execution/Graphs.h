// Works out what each graph of a host run holds, and how its capture went.
#pragma once

#include "trace/Uses.h"

namespace cudatidy {

/// The stream that \p Stream names, with 0 replaced by a default stream.
Term meantStream(const HostRun &Run, Term Stream);

struct Graph {
  struct Node {
    const Event *Work = nullptr;    ///< Null for an empty node.
    const Object *Handle = nullptr; ///< Set if it is made by hand.
    llvm::SmallVector<unsigned, 2> After;
  };

  std::vector<Node> Nodes;
  bool HasUnknownEdges = false;
  /// It may lack some of these nodes, and have others.
  bool IsAltered = false;

  /// The indices of the nodes, each after those that it waits for.
  [[nodiscard]] std::vector<unsigned> order() const;
};

struct CaptureFault {
  enum class Kind : uint8_t {
    Unsafe,        ///< A call that only the relaxed mode allows.
    WaitsForWork,  ///< The host waits for work that is only being recorded.
    LegacyStream,  ///< Work on it would wait for a blocking stream's capture.
    OutsideEvent,  ///< The stream waits for `Other`, which is not captured.
    CapturedEvent, ///< Afterwards, a wait for the event of `Other`, which is.
    RunsAhead, ///< Work that is not captured needs that of `Other`, which is.
    BeginsOnLegacy,
    BeginsTwice,
    EndsElsewhere, ///< On a stream that did not begin it.
    NotJoined,     ///< `Other` is the last work of a stream that was forked.
    NotEnded,
  };

  Kind Is;
  const Event *At;
  const GraphStep *Begin;
  Term When; ///< Beyond the guard of `At`.
  const Event *Other = nullptr;
};

struct Graphs {
  /// The work that goes into a graph and does not run, each with the step that
  /// begins its capture or makes its node.
  llvm::DenseMap<const Event *, const GraphStep *> Recorded;
  /// For each launch of a graph that is known.
  llvm::MapVector<const GraphStep *, Graph> Launched;
  std::vector<CaptureFault> Faults;
};

Graphs graphsOf(const HostRun &Run);

} // namespace cudatidy
