#include "Measure.h"

#include <algorithm>
#include <chrono>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cudatidy::benchmark {
namespace {

constexpr int CannotRun = 127;

void awaitOne(Cost &Total) {
  int Status = 0;
  rusage Used = {};
  const bool Ended = wait4(-1, &Status, 0, &Used) > 0 && WIFEXITED(Status);
  for (const timeval Time : {Used.ru_utime, Used.ru_stime})
    Total.CpuSeconds += Time.tv_sec + (Time.tv_usec / 1e6);
  Total.Mebibytes =
      std::max(Total.Mebibytes, static_cast<double>(Used.ru_maxrss) / 1024);
  Total.Status =
      std::max(Total.Status, Ended ? WEXITSTATUS(Status) : CannotRun);
}

} // namespace

int start(Command What, int Channel) {
  if (const pid_t Child = fork())
    return Child;
  std::vector<char *> Arguments;
  for (std::string &Word : What.Line)
    Arguments.push_back(Word.data());
  Arguments.push_back(nullptr);
  const int Nowhere = open("/dev/null", O_RDWR);
  for (const int Stream : {STDIN_FILENO, STDOUT_FILENO})
    dup2(Channel < 0 ? Nowhere : Channel, Stream);
  dup2(Nowhere, STDERR_FILENO);
  if (chdir(What.Folder.c_str()) == 0)
    execvp(Arguments.front(), Arguments.data());
  _exit(CannotRun);
}

Cost measure(llvm::ArrayRef<Command> Commands, unsigned Parallel) {
  const auto Started = std::chrono::steady_clock::now();
  Cost Total;
  unsigned Running = 0;
  for (const Command &Next : Commands) {
    for (; Running >= Parallel; --Running)
      awaitOne(Total);
    start(Next);
    ++Running;
  }
  for (; Running > 0; --Running)
    awaitOne(Total);
  Total.Seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - Started)
          .count();
  return Total;
}

double median(std::vector<double> Values) {
  std::ranges::sort(Values);
  return (Values[(Values.size() - 1) / 2] + Values[Values.size() / 2]) / 2;
}

} // namespace cudatidy::benchmark
