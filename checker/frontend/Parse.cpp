#include "frontend/Parse.h"

#include "frontend/Dependencies.h"
#include "frontend/Pass.h"
#include "frontend/Session.h"
#include "frontend/SourceFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cudatidy {
namespace {

/// Clang would bury these causes under thousands of errors.
Error checkReadable(const std::string &File) {
  const auto Text = readSource(File);
  if (!Text)
    return createStringError("cannot read '" + File +
                             "': " + Text.getError().message());
  if ((*Text)->getBuffer().take_front(KiB).contains('\0'))
    return createStringError("'" + File + "' is a binary file");
  return Error::success();
}

CompileSettings settingsOf(const Compilation &C) {
  CompileSettings Settings{.Toolkit = C.Cuda.Version,
                           .Relocatable = C.Line.Relocatable,
                           .RelaxedConstexpr = C.Line.RelaxedConstexpr,
                           .PerThreadStream = C.Line.PerThreadStream,
                           .ImplicitDevice =
                               C.Line.Driver == CompilerKind::Nvhpc};
  for (const TargetArch &T : C.Targets)
    Settings.Archs.push_back(T.Gpu);
  return Settings;
}

} // namespace

Expected<Compilation> prepare(const CompileCommand &Command,
                              const ParseOptions &Options) {
  Compilation C;
  if (Error E = readCommandLine(Command).moveInto(C.Line))
    return E;
  if (Error E = checkReadable(C.Line.File))
    return E;
  if (Error E = findToolkit(Options.CudaPath, C.Line).moveInto(C.Cuda))
    return E;
  if (Error E = findResourceDir().moveInto(C.ResourceDir))
    return E;
  if (Error E = targetsOf(C.Line.Archs, C.Cuda.Version).moveInto(C.Targets))
    return E;
  // For nvc++, a function whose body is in sight is not the host's alone.
  if (C.Line.Driver != CompilerKind::Nvhpc)
    C.ReadsBody = Options.ReadsBody;
  return C;
}

bool compilesCuda(const CompileCommand &Command) {
  Expected<CommandLine> Line = readCommandLine(Command);
  if (Line)
    return Line->IsCuda;
  // parseUnit will name the fault, if the file may be one to check.
  consumeError(Line.takeError());
  return sys::path::extension(Command.Filename) == ".cu" ||
         any_of(Command.CommandLine,
                [](StringRef Word) { return sys::path::stem(Word) == "nvcc"; });
}

std::string surroundingsOf(const CompileCommand &Command,
                           const ParseOptions &Options) {
  Expected<Compilation> C = prepare(Command, Options);
  if (!C)
    return toString(C.takeError());
  Expected<PassSetup> Setup =
      PassSetup::create(*C, C->Line.IsCuda ? &C->Targets.front() : nullptr);
  if (!Setup)
    return toString(Setup.takeError());
  return join(Setup->Words, "\n") + join(C->Line.FromEnvironment, "\n");
}

Expected<Unit> parseUnit(const CompileCommand &Command,
                         const ParseOptions &Options) {
  Expected<Compilation> C = prepare(Command, Options);
  if (!C)
    return C.takeError();
  Unit Result{.Settings = settingsOf(*C)};
  if (Options.Reads)
    for (const std::string &Path : C->Line.OptionsFiles)
      Options.Reads->add(Path);

  Repairs Known;
  bool NeedsHostPass = !C->Line.IsCuda;
  ArrayRef<DeviceTarget> Left =
      C->Line.IsCuda ? ArrayRef(C->Targets) : ArrayRef<DeviceTarget>();
  while (!Left.empty()) {
    const DeviceTarget &Lowest = Left.consume_front();
    Expected<Pass> Device = runPass(*C, &Lowest, Options, Known);
    if (!Device)
      return Device.takeError();
    std::set<TargetArch> Gpus(Lowest.Gpus.begin(), Lowest.Gpus.end());
    while (!Left.empty() &&
           !Device->Dependence.separates(Lowest.Gpu, Left.front().Gpu)) {
      Gpus.insert(Left.front().Gpus.begin(), Left.front().Gpus.end());
      Device->Result.Archs.push_back(Left.consume_front().Gpu);
    }
    Device->Result.Gpus.assign(Gpus.begin(), Gpus.end());
    NeedsHostPass |= Device->HostDiffers && !C->Line.DeviceOnly;
    Result.Devices.push_back(std::move(Device->Result));
  }

  if (NeedsHostPass) {
    Expected<Pass> Host = runPass(*C, nullptr, Options, Known);
    if (!Host)
      return Host.takeError();
    Result.SeparateHost = std::make_unique<View>(std::move(Host->Result));
  }
  return Result;
}

} // namespace cudatidy
