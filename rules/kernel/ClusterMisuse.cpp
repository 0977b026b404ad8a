#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

An access to the shared memory of another block of the cluster, or an arrival at one
of its barriers:

- before anything shows that the block has started;
- that the block does not wait for before it exits;
- with a rank that the cluster does not have.

## Example

```cuda
cluster.sync();
if (cluster.block_rank() == 0) sum += *cluster.map_shared_rank(&part, 1);
// Block 1 may have exited: a last cluster.sync() is missing.
```

## The way out

Wait for the cluster before the first remote access, and again after the last.

## What it leaves alone

- Blocks that push to a peer, wait for the cluster once, and exit.
- A kernel whose cluster is not known from `__cluster_dims__` or from the launch.
)";

using Kind = Fault::Kind;

class ClusterMisuse : public Rule {
public:
  ClusterMisuse()
      : Rule({.Name = "cuda-cluster-misuse",
              .Summary = "Another block's shared memory is used before that "
                         "block starts or after it may have left.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Kind Is :
         {Kind::NoSuchPeer, Kind::PeerNotStarted, Kind::PeerMayExit}) {
      const std::vector<const Fault *> Faults = Run.faults({Is});
      if (Faults.empty())
        continue;
      const Fault &F = *Faults.front();
      const std::string Does =
          formatv("{0} uses the shared memory of the cluster's block {1}",
                  threadText(F), F.Value);
      FindingBuilder Finding = reportFault(
          Report, Run, F,
          Does + (Is == Kind::NoSuchPeer
                      ? ", but the cluster has only " + grouped(F.Limit)
                  : Is == Kind::PeerNotStarted
                      ? ", which may not have started yet"
                      : ", which may have exited by then"));
      Finding.note(
          Finding.frameOf(*F.At).At,
          Is == Kind::NoSuchPeer
              ? "launch a larger cluster, or take the rank modulo its size"
          : Is == Kind::PeerNotStarted
              ? "wait for the cluster before this"
              : "wait for the cluster after this, before any block exits");
    }
  }
};

const RegisterRule<ClusterMisuse> Registered;

} // namespace
} // namespace cudatidy
