#include "driver/project/Includes.h"

#include "driver/project/Database.h"
#include "frontend/SourceFiles.h"
#include "frontend/command/CommandLine.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {

const FileOutline &IncludeScanner::outlineOf(StringRef Path) {
  const auto [Slot, IsNew] = Outlines.try_emplace(Path);
  if (IsNew)
    if (auto Text = readSource(Path))
      Slot->second =
          FileOutline::of(Texts.emplace_back(std::move(*Text))->getBuffer());
  return Slot->second;
}

StringRef IncludeScanner::lookUp(StringRef Folder, StringRef Name) {
  SmallString<256> Path(Name);
  sys::path::make_absolute(Folder, Path);
  const auto [Slot, IsNew] = RealPaths.try_emplace(Path);
  if (IsNew && sys::fs::is_regular_file(Path))
    Slot->second = realPath(Path);
  return Slot->second;
}

StringSet<>
IncludeScanner::reach(StringRef File, const std::vector<std::string> &Folders,
                      function_ref<void(StringRef, StringRef)> Missing) {
  auto Find = [&](StringRef Written, StringRef From) {
    StringRef Found;
    if (Written.front() == '"')
      Found = lookUp(sys::path::parent_path(From), Written.drop_front());
    for (const std::string &Folder : Folders)
      if (Found.empty())
        Found = lookUp(Folder, Written.drop_front());
    return Found;
  };
  StringSet<> Files;
  for (SmallVector<StringRef> Pending = {File}; !Pending.empty();) {
    const StringRef From = Pending.pop_back_val();
    if (!Files.insert(From).second)
      continue;
    for (const StringRef Written : outlineOf(From).Includes) {
      if (Missing && Find(Written, From).empty())
        Missing(Written, From);
      if (const StringRef Found = Find(Written, From); !Found.empty())
        Pending.push_back(Found);
    }
  }
  return Files;
}

const StringSet<> &IncludeScanner::filesOf(const Job &Work) {
  const auto [Slot, IsNew] =
      Reached.try_emplace(Work.File + join(Work.Command.CommandLine, " "));
  if (!IsNew)
    return Slot->second;
  // A command that cannot be read is reported if its unit is checked.
  const CommandLine Command =
      expectedToOptional(readCommandLine(Work.Command)).value_or(CommandLine());
  Slot->second = reach(Work.File, Command.ProjectDirs);
  for (const std::string &Name : Command.ForcedIncludes)
    Slot->second.insert_range(
        reach(lookUp(Command.Directory, Name), Command.ProjectDirs).keys());
  return Slot->second;
}

bool IncludeScanner::includes(const Job &Work, StringRef Header) {
  return Header != Work.File && filesOf(Work).contains(Header);
}

bool IncludeScanner::callsRuntime(const Job &Work) {
  return any_of(filesOf(Work).keys(),
                [&](StringRef File) { return outlineOf(File).CallsRuntime; });
}

} // namespace cudatidy
