#include "frontend/command/Targets.h"

#include <map>
#include <set>

using namespace llvm;

namespace cudatidy {
namespace {

/// What `-arch=all` stands for.
constexpr auto Cuda12Archs = std::to_array<unsigned>(
    {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90});
constexpr auto Cuda13Archs = std::to_array<unsigned>(
    {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121});
constexpr auto Cuda128Additions = std::to_array<unsigned>({100, 101, 120});

std::vector<unsigned> allArchs(ToolkitVersion Toolkit) {
  if (Toolkit.Major >= 13)
    return {Cuda13Archs.begin(), Cuda13Archs.end()};
  std::vector<unsigned> All(Cuda12Archs.begin(), Cuda12Archs.end());
  if (Toolkit >= ToolkitVersion{12, 8})
    append_range(All, Cuda128Additions);
  return All;
}

Expected<TargetArch> parseArch(StringRef Written) {
  StringRef Name = Written;
  const bool HasPrefix = Name.consume_front("sm_") ||
                         Name.consume_front("compute_") ||
                         Name.consume_front("lto_");
  TargetArch Result;
  if (!HasPrefix || Name.consumeInteger(10, Result.Gpu.Number) ||
      !is_contained<StringRef>({"", "a", "f"}, Name))
    return createStringError("unknown GPU architecture '" + Written +
                             "'; expected a name such as sm_80");
  Result.Suffix = Name.empty() ? '\0' : Name.front();
  return Result;
}

class TargetSet {
public:
  explicit TargetSet(ToolkitVersion Toolkit) : Toolkit(Toolkit) {}

  Error add(const ArchRequest &Request) {
    const StringRef Name = Request.Virtual;
    if (Name == "native") {
      Default = RoomiestArch;
      return Error::success();
    }
    if (Name == "all" || Name == "all-major") {
      const std::vector<unsigned> All = allArchs(Toolkit);
      for (const unsigned Number : All)
        if (Name == "all" || Number % 10 == 0 || Number == All.front())
          entryFor({{Number}}).Gpus.insert(TargetArch{{Number}});
      return Error::success();
    }
    Expected<TargetArch> Virtual = parseArch(Name);
    if (!Virtual)
      return Virtual.takeError();
    Entry &Added = entryFor(*Virtual);
    if (Request.Codes.empty() && Name.starts_with("sm_"))
      Added.Gpus.insert(*Virtual);
    for (const StringRef Code : Request.Codes) {
      Expected<TargetArch> Gpu = parseArch(Code);
      if (!Gpu)
        return Gpu.takeError();
      // PTX beside machine code is there for later GPUs.
      if (!Code.starts_with("compute_"))
        Added.Gpus.insert(*Gpu);
    }
    return Error::success();
  }

  std::vector<DeviceTarget> finish() {
    if (Entries.empty())
      entryFor({Default.value_or(defaultArch(Toolkit))});
    std::vector<DeviceTarget> Targets;
    for (auto &[Virtual, E] : Entries) {
      if (E.Gpus.empty())
        E.Gpus.insert({Virtual, E.Suffix});
      Targets.push_back({{Virtual, E.Suffix}, {E.Gpus.begin(), E.Gpus.end()}});
    }
    return Targets;
  }

private:
  struct Entry {
    char Suffix = 0;
    std::set<TargetArch> Gpus;
  };

  /// One pass serves each number, with the suffix that unlocks the most.
  Entry &entryFor(TargetArch Virtual) {
    Entry &Found = Entries[Virtual.Gpu];
    if (Virtual.Suffix && Found.Suffix != 'a')
      Found.Suffix = Virtual.Suffix;
    return Found;
  }

  ToolkitVersion Toolkit;
  /// For `native`: results must not depend on this machine's GPU.
  std::optional<Arch> Default;
  std::map<Arch, Entry> Entries;
};

} // namespace

Expected<std::vector<DeviceTarget>> targetsOf(ArrayRef<ArchRequest> Requests,
                                              ToolkitVersion Toolkit) {
  TargetSet Targets(Toolkit);
  for (const ArchRequest &Request : Requests)
    if (Error Failure = Targets.add(Request))
      return Failure;
  return Targets.finish();
}

} // namespace cudatidy
