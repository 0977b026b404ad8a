// Runs tasks in child processes, so that a crash in one loses no other.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <sys/types.h>

namespace cudatidy {

/// A task in a forked child with a large stack. The child outlives neither this
/// object nor this process, which must have no other running threads.
class Worker {
public:
  static llvm::Expected<std::unique_ptr<Worker>>
  start(llvm::function_ref<std::string()> Task);

  Worker(pid_t Process, int Pipe) : Process(Process), Pipe(Pipe) {}
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker();

  /// To wait on before `readSome`.
  [[nodiscard]] int descriptor() const { return Pipe; }
  /// Returns false once the child has nothing more to say.
  bool readSome();
  /// What the task returned, or how it died.
  llvm::Expected<std::string> finish();

private:
  pid_t Process;
  int Pipe;
  std::string Output;
};

/// Runs \p Task on each number below \p Count, at most \p Parallel at once. As
/// each ends, calls \p Done in this process. An interrupt that was deferred
/// kills the tasks under way, and starts no more.
///
/// \p Start, if given, is asked here just before a task would start, and may
/// put it off until another has ended or say that it needs no worker.
enum class Readiness : uint8_t { Run, Wait, Skip };
void runInChildren(
    size_t Count, unsigned Parallel,
    llvm::function_ref<std::string(size_t)> Task,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done,
    llvm::function_ref<Readiness(size_t)> Start = {});

} // namespace cudatidy
