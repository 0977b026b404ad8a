#include "driver/Workers.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <array>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

using namespace llvm;

namespace cudatidy {
namespace {

/// The parser and the evaluator recurse as deep as the code nests. Only the
/// pages that are touched cost memory.
constexpr std::optional<unsigned> StackBytes = 512U << 20U;

struct Child {
  size_t Index;
  pid_t Process;
  int Pipe;
  std::string Output;
};

[[noreturn]] void work(function_ref<std::string()> Task, int Pipe,
                       pid_t Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  // Standard output is for the sorted findings alone.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  llvm::thread(StackBytes, [&] {
    raw_fd_ostream(Pipe, /*shouldClose=*/false) << Task();
  }).join();
  _exit(0);
}

Error cannotStart() {
  return createStringError("no process could be started for it: " +
                           sys::StrError());
}

Expected<Child> start(size_t Index, function_ref<std::string(size_t)> Task) {
  std::array<int, 2> Ends = {};
  if (pipe(Ends.data()) != 0)
    return cannotStart();
  outs().flush();
  const pid_t Parent = getpid();
  const pid_t Process = fork();
  if (Process == 0)
    work([&] { return Task(Index); }, Ends[1], Parent);
  Error Failure = Process < 0 ? cannotStart() : Error::success();
  close(Ends[1]);
  if (Failure) {
    close(Ends[0]);
    return Failure;
  }
  return Child{Index, Process, Ends[0], {}};
}

/// Returns false once the child has closed its end.
bool readSome(Child &From) {
  std::array<char, 1U << 16U> Buffer;
  const ssize_t Size = sys::RetryAfterSignal(-1, ::read, From.Pipe,
                                             Buffer.data(), Buffer.size());
  if (Size > 0)
    From.Output.append(Buffer.data(), Size);
  return Size > 0;
}

Expected<std::string> finish(Child &Ended) {
  close(Ended.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, Ended.Process, &Status, 0);
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGKILL)
    return createStringError(
        "the check was killed, perhaps for lack of memory");
  if (WIFSIGNALED(Status))
    return createStringError(Twine("the check crashed (") +
                             strsignal(WTERMSIG(Status)) + ")");
  if (WEXITSTATUS(Status) != 0)
    return createStringError("the check ended with status " +
                             Twine(WEXITSTATUS(Status)));
  return std::move(Ended.Output);
}

} // namespace

void runInChildren(size_t Count, unsigned Parallel,
                   function_ref<std::string(size_t)> Task,
                   function_ref<void(size_t, Expected<std::string>)> Done) {
  std::vector<Child> Running;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Parallel) {
      if (Expected<Child> Started = start(Next, Task))
        Running.push_back(std::move(*Started));
      else
        Done(Next, Started.takeError());
      ++Next;
      continue;
    }
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const Child &C : Running)
      Pipes.push_back({C.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), /*timeout=*/-1);
    for (size_t I = Pipes.size(); I-- > 0;) {
      if (Pipes[I].revents == 0 || readSome(Running[I]))
        continue;
      Done(Running[I].Index, finish(Running[I]));
      Running.erase(Running.begin() + I);
    }
  }
}

} // namespace cudatidy
