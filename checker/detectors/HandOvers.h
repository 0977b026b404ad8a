// Judges whether a flag, a ticket or a lock orders two accesses. From the first
// it follows the fences and barriers of its block forwards to the signals, and
// from the second backwards to the polls. Both must come to one address. The
// values that are signalled and awaited are not compared.
#pragma once

#include "detectors/Fault.h"
#include "execution/Replay.h"

namespace cudatidy {

class HandOvers {
public:
  explicit HandOvers(Replay &R) : R(R), Signalling(R.Kernel.Signalling) {}

  void see(const Event &E, const LaneSet &Who);
  /// The blocks of both must have ended. \p Write writes.
  HandOver between(const Epoch &Write, const Epoch &Other);

private:
  struct Entry {
    const Event *What;
    uint32_t Step;
    LaneSet Who;
    Column Offsets;
  };

  /// How an access is tied to a signal or a poll.
  struct Link {
    enum Strength : uint8_t { InFlight, Apart, Unfenced, Fenced };
    Strength Is = InFlight;
    const Access *By = nullptr;
    bool Answered = false; ///< The block has since waited for a signal.
  };

  struct Links {
    /// By object and offset, which is `NoValue` where data picks it.
    std::map<std::pair<const Object *, int64_t>, Link> ByAddress;
    /// Something that is not followed here may pass order on too.
    bool Unclear = false;
  };

  /// The strongest pair of a signal and a poll; null accesses if there is none.
  struct Match {
    Link Signal, Poll;
    bool Exact = false;

    [[nodiscard]] Link::Strength weakest() const {
      return std::min(Signal.Is, Poll.Is);
    }
  };

  class Walk;

  Links follow(const Epoch &From, Reach Needed, bool Forwards, bool ToSignals);
  static Match match(const Links &Signals, const Links &Polls);
  [[nodiscard]] HandOver judgeWon(const Access &Other, const Links &OwnPolls,
                                  const Links &Polls, HandOver Otherwise) const;
  HandOver findEarlySignal(const Epoch &Write, Reach Needed, const Links &Polls,
                           bool HasReply);
  [[nodiscard]] HandOver judge(const Match &Found, const Access &Second) const;

  Replay &R;
  const Protocols &Signalling;
  std::map<unsigned, std::vector<Entry>> Logs; ///< By `Epoch::Block`.
};

} // namespace cudatidy
