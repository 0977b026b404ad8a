#include "language/arch/Parts.h"
#include "support/HostNotes.h"

namespace cudatidy {
namespace {

/// The figures of a launch, with what to call them.
std::vector<std::pair<std::string, Term>> figuresOf(const Launch &Site) {
  std::vector<std::pair<std::string, Term>> Figures;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Figures.emplace_back(formatv("the block's {0} extent", "xyz"[Axis]),
                         Site.Block[Axis]);
    Figures.emplace_back(formatv("the grid's {0} extent", "xyz"[Axis]),
                         Site.Grid[Axis]);
  }
  Figures.emplace_back("the size of dynamic shared memory", Site.SharedBytes);
  for (const auto [I, Argument] : llvm::enumerate(Site.Arguments))
    if (Argument.constant())
      Figures.emplace_back(formatv("argument {0}", I + 1), Argument);
    else
      Figures.emplace_back();
  return Figures;
}

void compare(const HostRun &Run, const Launch &Host, const Launch &Device,
             Reporter &Report) {
  for (const auto [Here, There] :
       llvm::zip(figuresOf(Host), figuresOf(Device))) {
    if (!Here.second || !There.second)
      continue;
    // The two runs give their unknowns the same ordinary values.
    const int64_t OnHost = Assignment().valueOf(Here.second);
    const int64_t OnDevice = Assignment().valueOf(There.second);
    if (OnHost == OnDevice || OnHost == NoValue || OnDevice == NoValue ||
        Here.second.has(OnInput) != There.second.has(OnInput))
      continue;
    reportAt(Report, Host, {},
             formatv("{0} depends on __CUDA_ARCH__: the host makes it {1}, but "
                     "code for {2} "
                     "makes it {3}",
                     Here.first, grouped(OnHost),
                     Run.Device->Archs.front().name(), grouped(OnDevice)),
             Here.second)
        .note(Host.At, AskAtRunTime + ", and pass the choice to the kernel");
    Report.blame(Host.At);
    return;
  }
}

} // namespace

void checkLaunchValues(const HostRun &Run, Reporter &Report) {
  if (!Run.AsDeviceSeesIt)
    return;
  const std::vector<const Launch *> Host = Run.Events.of<Launch>();
  const std::vector<const Launch *> Device =
      Run.AsDeviceSeesIt->Events.of<Launch>();
  for (const auto [Here, There] : llvm::zip(Host, Device)) {
    if (Here->At.key() != There->At.key() || Host.size() != Device.size())
      return;
    if (!Report.hasReported(Here->At))
      compare(Run, *Here, *There, Report);
  }
}

} // namespace cudatidy
