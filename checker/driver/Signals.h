// What a crash, Ctrl-C and SIGTERM do to a process.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <csignal>

namespace cudatidy {

/// While one lives, the report of a crash says that this was being done.
class Activity {
public:
  /// \p Doing follows "while", and outlives this object.
  explicit Activity(llvm::StringRef Doing);
  Activity(const Activity &) = delete;
  Activity &operator=(const Activity &) = delete;
  ~Activity();

private:
  llvm::StringRef Outer;
};

/// Has a crash, a fatal error or a lack of memory call \p End, which runs in a
/// signal handler and must not return. Given the size of this thread's stack,
/// it tells an overflow from other crashes.
void reportCrashes(void (*End)(llvm::StringRef Why), size_t StackBytes = 0);

constexpr std::array<int, 2> InterruptSignals = {SIGINT, SIGTERM};

/// From now on those signals only set `wasInterrupted`.
void deferInterrupts();
bool wasInterrupted();
/// Ends the process by the signal that was deferred, if any, since that is how
/// a shell knows to stop its loop too.
void obeyInterrupt();

} // namespace cudatidy
