#include "driver/Workers.h"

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

// What the handlers below need to know of this worker.
int ResultPipe = -1;
uintptr_t StackEnd = 0;

[[noreturn]] void giveUp(StringRef Why) {
  std::ignore = write(ResultPipe, Why.data(), Why.size());
  _exit(GaveUp);
}

/// On return the fault happens again, and is then a crash.
void onBadAccess(int /*Signal*/, siginfo_t *Info, void * /*Context*/) {
  constexpr uintptr_t Near = 1U << 22U;
  if (reinterpret_cast<uintptr_t>(Info->si_addr) - (StackEnd - Near) < 2 * Near)
    giveUp("the code nests too deeply");
}

/// Makes running out of stack, of memory or of a budget name its cause.
void explainFailures() {
  StackEnd =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - *StackBytes;
  static std::array<char, 1U << 16U> Spare;
  const stack_t SpareStack = {.ss_sp = Spare.data(), .ss_size = Spare.size()};
  sigaltstack(&SpareStack, nullptr);
  struct sigaction Action = {};
  Action.sa_sigaction = onBadAccess;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  sigaction(SIGSEGV, &Action, nullptr);

  // A worker may be the child of another.
  remove_fatal_error_handler();
  remove_bad_alloc_error_handler();
  install_fatal_error_handler(
      [](void *, const char *Why, bool) { giveUp(Why); });
  install_bad_alloc_error_handler([](void *, const char *, bool) {
    giveUp("the check ran out of memory");
  });
  install_out_of_memory_new_handler();
}

[[noreturn]] void work(function_ref<std::string()> Task, int Pipe,
                       pid_t Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  // Standard output is for the sorted findings alone.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  ResultPipe = Pipe;
  llvm::thread(StackBytes, [&] {
    explainFailures();
    raw_fd_ostream(Pipe, /*shouldClose=*/false) << Task();
    _exit(0);
  }).join();
  _exit(1);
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
  while (!Waiting.empty() || !Running.empty()) {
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
    poll(Pipes.data(), Pipes.size(), /*timeout=*/-1);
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
