#include "driver/Workers.h"

#include "driver/Signals.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <array>
#include <csignal>
#include <cstring>
#include <list>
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

/// The exit status of a worker whose output is not a result, but why it has
/// none.
constexpr int GaveUp = 99;

int ResultPipe = -1;

[[noreturn]] void giveUp(StringRef Why) {
  std::ignore = write(ResultPipe, Why.data(), Why.size());
  _exit(GaveUp);
}

[[noreturn]] void work(function_ref<std::string()> Task, int Pipe,
                       pid_t Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  for (const int Signal : InterruptSignals)
    std::signal(Signal, SIG_DFL);
  // Standard output is for the sorted findings alone.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  ResultPipe = Pipe;
  llvm::thread(StackBytes, [&] {
    reportCrashes(giveUp, *StackBytes);
    raw_fd_ostream(Pipe, /*shouldClose=*/false) << Task();
    _exit(0);
  }).join();
  _exit(1);
}

/// Returns false if the wait was interrupted.
bool waitFor(MutableArrayRef<pollfd> Pipes) {
  // Held back until the wait begins, a signal cannot slip in after the test.
  sigset_t Held, Before;
  sigemptyset(&Held);
  for (const int Signal : InterruptSignals)
    sigaddset(&Held, Signal);
  sigprocmask(SIG_BLOCK, &Held, &Before);
  if (!wasInterrupted())
    ppoll(Pipes.data(), Pipes.size(), /*timeout=*/nullptr, &Before);
  sigprocmask(SIG_SETMASK, &Before, nullptr);
  return !wasInterrupted();
}

Error cannotStart() {
  return createStringError("no process could be started for it: " +
                           sys::StrError());
}

} // namespace

Expected<std::unique_ptr<Worker>>
Worker::start(function_ref<std::string()> Task) {
  std::array<int, 2> Ends = {};
  if (pipe(Ends.data()) != 0)
    return cannotStart();
  outs().flush();
  const pid_t Parent = getpid();
  const pid_t Process = fork();
  if (Process == 0)
    work(Task, Ends[1], Parent);
  Error Failure = Process < 0 ? cannotStart() : Error::success();
  close(Ends[1]);
  if (Failure) {
    close(Ends[0]);
    return Failure;
  }
  return std::make_unique<Worker>(Process, Ends[0]);
}

Worker::~Worker() {
  if (Process != 0) {
    kill(Process, SIGKILL);
    consumeError(finish().takeError());
  }
  close(Pipe);
}

bool Worker::readSome() {
  std::array<char, 1U << 16U> Buffer;
  const ssize_t Size =
      sys::RetryAfterSignal(-1, ::read, Pipe, Buffer.data(), Buffer.size());
  if (Size > 0)
    Output.append(Buffer.data(), Size);
  return Size > 0;
}

Expected<std::string> Worker::finish() {
  int Status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, std::exchange(Process, 0), &Status, 0);
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGKILL)
    return createStringError(
        "the check was killed, perhaps for lack of memory");
  if (WIFSIGNALED(Status))
    return createStringError(Twine("the check crashed (") +
                             strsignal(WTERMSIG(Status)) + ")");
  if (WEXITSTATUS(Status) == GaveUp)
    return createStringError(Output);
  if (WEXITSTATUS(Status) != 0)
    return createStringError("the check ended with status " +
                             Twine(WEXITSTATUS(Status)));
  return std::move(Output);
}

void runInChildren(size_t Count, unsigned Parallel,
                   function_ref<std::string(size_t)> Task,
                   function_ref<void(size_t, Expected<std::string>)> Done,
                   function_ref<Readiness(size_t)> Start) {
  const auto All = seq<size_t>(Count);
  std::list<size_t> Waiting(All.begin(), All.end());
  std::vector<std::pair<size_t, std::unique_ptr<Worker>>> Running;
  while ((!Waiting.empty() || !Running.empty()) && !wasInterrupted()) {
    const size_t Before = Waiting.size();
    Waiting.remove_if([&](size_t I) {
      if (Running.size() >= Parallel)
        return false;
      const Readiness State = Start ? Start(I) : Readiness::Run;
      if (State != Readiness::Run)
        return State == Readiness::Skip;
      if (auto Started = Worker::start([&] { return Task(I); }))
        Running.emplace_back(I, std::move(*Started));
      else
        Done(I, Started.takeError());
      return true;
    });
    if (Waiting.size() < Before)
      continue;
    std::vector<pollfd> Pipes;
    for (const auto &Child : make_second_range(Running))
      Pipes.push_back({Child->descriptor(), POLLIN, 0});
    // Ctrl-C reaches the workers too, and their deaths are no results.
    if (!waitFor(Pipes))
      return;
    for (size_t I = Pipes.size(); I-- > 0;) {
      const auto &[Index, Child] = Running[I];
      if (Pipes[I].revents == 0 || Child->readSome())
        continue;
      Done(Index, Child->finish());
      Running.erase(Running.begin() + I);
    }
  }
}

} // namespace cudatidy
