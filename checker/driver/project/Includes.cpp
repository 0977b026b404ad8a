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
  if (IsNew && isSourceFile(Path))
    Slot->second = realPath(Path);
  return Slot->second;
}

StringRef IncludeScanner::search(ArrayRef<std::string> Folders,
                                 StringRef Name) {
  for (const StringRef Folder : Folders)
    if (const StringRef Found = lookUp(Folder, Name); !Found.empty())
      return Found;
  return "";
}

StringSet<>
IncludeScanner::reach(StringRef File,
                      function_ref<StringRef(StringRef, StringRef)> Search) {
  StringSet<> Files;
  for (SmallVector<StringRef> Pending = {File}; !Pending.empty();) {
    const StringRef From = Pending.pop_back_val();
    if (!Files.insert(From).second)
      continue;
    for (const StringRef Written : outlineOf(From).Includes) {
      StringRef Found;
      if (Written.front() == '"')
        Found = lookUp(sys::path::parent_path(From), Written.drop_front());
      if (Found.empty())
        Found = Search(Written, From);
      if (!Found.empty())
        Pending.push_back(Found);
    }
  }
  return Files;
}

const StringSet<> &IncludeScanner::filesOf(const Job &Work) {
  const auto [Slot, IsNew] = Reached.try_emplace(Work);
  StringSet<> &Files = Slot->second;
  if (!IsNew)
    return Files;
  // A command that cannot be read is reported if its unit is checked.
  const CommandLine Command =
      expectedToOptional(readCommandLine(Work.Command)).value_or(CommandLine());
  auto Search = [&](StringRef Written, StringRef /*From*/) {
    return search(Command.ProjectDirs, Written.drop_front());
  };
  Files = reach(Work.File, Search);
  for (const std::string &Name : Command.ForcedIncludes)
    Files.insert_range(reach(lookUp(Command.Directory, Name), Search).keys());
  return Files;
}

bool IncludeScanner::includes(const Job &Work, StringRef Header) {
  return Header != Work.File && filesOf(Work).contains(Header);
}

bool IncludeScanner::callsRuntime(const Job &Work) {
  return any_of(filesOf(Work).keys(),
                [&](StringRef File) { return outlineOf(File).CallsRuntime; });
}

} // namespace cudatidy
