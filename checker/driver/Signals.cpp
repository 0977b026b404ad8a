#include "driver/Signals.h"

#include "llvm/ADT/SmallString.h"

#include <cstring>

using namespace llvm;

namespace cudatidy {
namespace {

// What the handlers need to know.
StringRef CurrentActivity;
void (*EndProcess)(StringRef) = nullptr;
uintptr_t StackEnd = 0;
volatile std::sig_atomic_t Deferred = 0;

/// The heap may be what is broken, so the text is built on the stack.
void endWith(std::initializer_list<StringRef> Cause) {
  SmallString<1024> Text(Cause);
  if (!CurrentActivity.empty())
    Text.append({" while ", CurrentActivity});
  EndProcess(Text);
}

void onCrash(int Signal, siginfo_t *Info, void * /*Context*/) {
  constexpr uintptr_t Near = 1U << 22U;
  const auto Address = reinterpret_cast<uintptr_t>(Info->si_addr);
  if (Signal == SIGSEGV && StackEnd != 0 &&
      Address - (StackEnd - Near) < 2 * Near)
    EndProcess("the code nests too deeply");
  endWith({"the check crashed (", strsignal(Signal), ")"});
}

} // namespace

Activity::Activity(StringRef Doing)
    : Outer(std::exchange(CurrentActivity, Doing)) {}

Activity::~Activity() { CurrentActivity = Outer; }

void reportCrashes(void (*End)(StringRef), size_t StackBytes) {
  EndProcess = End;
  CurrentActivity = "";
  const auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  StackEnd = StackBytes == 0 ? 0 : Here - StackBytes;
  static std::array<char, 1U << 16U> Spare;
  const stack_t SpareStack = {.ss_sp = Spare.data(), .ss_size = Spare.size()};
  sigaltstack(&SpareStack, nullptr);
  struct sigaction Action = {};
  Action.sa_sigaction = onCrash;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  for (const int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(Signal, &Action, nullptr);

  // A worker has inherited its parent's.
  remove_fatal_error_handler();
  remove_bad_alloc_error_handler();
  install_fatal_error_handler(
      [](void *, const char *Why, bool) { EndProcess(Why); });
  install_bad_alloc_error_handler([](void *, const char *, bool) {
    endWith({"the check ran out of memory"});
  });
  install_out_of_memory_new_handler();
}

void deferInterrupts() {
  for (const int Signal : InterruptSignals)
    std::signal(Signal, [](int Received) { Deferred = Received; });
}

bool wasInterrupted() { return Deferred != 0; }

void obeyInterrupt() {
  if (!wasInterrupted())
    return;
  std::signal(Deferred, SIG_DFL);
  std::raise(Deferred);
}

} // namespace cudatidy
