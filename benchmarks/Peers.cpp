#include "Peers.h"

#include "driver/Workers.h"
#include "frontend/command/Toolkit.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy::benchmark {
namespace {

Command nvccOf(const Job &Unit, const std::string &Scratch) {
  Words Line = Unit.Command.CommandLine;
  if (const auto Output = find(Line, "-o"); Line.end() - Output >= 2)
    Line.erase(Output, Output + 2);
  if (!is_contained(Line, "-c") && !is_contained(Line, "-dc"))
    Line.emplace_back("-c");
  append_values(Line, "-o", Scratch + "/unit.o");
  return {Unit.Command.Directory, Line};
}

/// The architecture of each device pass, and "host" for a host pass. It takes a
/// parse, in a process of its own so that ours stays small.
Words passesOf(const Job &Unit) {
  Words Passes;
  runInChildren(
      1, 1,
      [&](size_t) {
        std::string Names;
        if (const auto Parsed =
                expectedToOptional(parseUnit(Unit.Command, {}))) {
          for (const View &Device : Parsed->Devices)
            Names += Device.Archs.front().name() + " ";
          Names += Parsed->SeparateHost ? "host" : "";
        }
        return Names;
      },
      [&](size_t, Expected<std::string> Names) {
        const std::string Text =
            expectedToOptional(std::move(Names)).value_or("");
        for (const StringRef Name : split(Text, ' '))
          if (!Name.empty())
            Passes.push_back(Name.str());
      });
  return Passes;
}

} // namespace

Expected<Peers> peersOf(const Job &Unit, const std::string &Scratch) {
  Expected<CommandLine> Line = readCommandLine(Unit.Command);
  if (!Line)
    return Line.takeError();
  Expected<Toolkit> Cuda = findToolkit("", *Line);
  if (!Cuda)
    return Cuda.takeError();
  const Words Passes = passesOf(Unit);
  if (Passes.empty())
    return createStringError("cannot parse '" + Unit.File + "'");

  Words Flags = {"-xcuda",
                 "-nocudalib",
                 "-w",
                 "-ferror-limit=0",
                 "-Wno-c++11-narrowing",
                 "--cuda-path=" + sys::path::parent_path(Cuda->IncludeDir)
                                      .split("/targets/")
                                      .first.str(),
                 "-isystem" + Cuda->IncludeDir + "/cccl",
                 "-Xclang",
                 formatv("-target-sdk-version={0}.{1}", Cuda->Version.Major,
                         Cuda->Version.Minor)};
  if (!Line->Standard.empty())
    Flags.push_back("-std=" + Line->Standard);
  append_range(Flags, Line->Flags);
  for (const std::string &Header : Line->ForcedIncludes)
    append_values(Flags, "-include", Header);

  Peers Result = {nvccOf(Unit, Scratch),
                  {Line->Directory,
                   {"clang-tidy-22", "--config={Checks: '-*,bugprone-*'}",
                    Line->File, "--", "--cuda-gpu-arch=" + Passes.front()}}};
  append_range(Result.ClangTidy.Line, Flags);
  for (const std::string &Pass : Passes) {
    Words Parse = {"clang++-22", "-fsyntax-only",
                   Pass == "host" ? "--cuda-host-only" : "--cuda-device-only",
                   "--cuda-gpu-arch=" +
                       (Pass == "host" ? Passes.front() : Pass)};
    append_range(Parse, Flags);
    Parse.push_back(Line->File);
    Result.Parses.push_back({Line->Directory, Parse});
  }
  return Result;
}

} // namespace cudatidy::benchmark
