#include "driver/project/Guesser.h"

#include "frontend/command/CommandLine.h"

#include "llvm/Support/Path.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace cudatidy {

std::pair<bool, size_t> closeness(const Job &Work, StringRef File) {
  return {sys::path::stem(Work.File) == sys::path::stem(File),
          sharedFolders(Work.File, File)};
}

Guesser::Guesser(const Request &Asked, IncludeScanner &Scanner)
    : Asked(Asked), Scanner(Scanner),
      NamedFlags(Asked.BuildPath.empty() ? std::nullopt
                                         : fixedFlagsAt(Asked.BuildPath)) {}

tooling::CompileCommand Guesser::inferCommand(const std::string &File) {
  tooling::CompileCommand Made = {realPath("."), File, {"nvcc"}, ""};
  std::vector<std::string> Given;
  const std::optional<FixedFlags> Fixed =
      NamedFlags ? NamedFlags : findFixedFlags(File);
  if (Fixed) {
    InferredFor[File].FlagFiles.insert(Fixed->Path);
    // They are Clang's flags, whose values are not lists.
    Made = {sys::path::parent_path(Fixed->Path), File, {"clang++"}, ""};
    append_range(Made.CommandLine, Fixed->Words);
    Given = expectedToOptional(readCommandLine(Made))
                .value_or(CommandLine())
                .IncludeDirs;
  }
  append_range(Made.CommandLine,
               treeOf(File).flagsFor(File, Given, InferredFor[File]));
  if (Fixed && kindOf(File) == FileKind::Cuda)
    append_values(Made.CommandLine, "-x", "cu");
  return Made;
}

const Job &Guesser::jobFor(const std::string &File, const Database &Known) {
  const auto [Slot, IsNew] = Guesses.try_emplace({File, &Known});
  Job &Made = Slot->second;
  if (!IsNew)
    return Made;
  Made = {realPath(File), {realPath("."), File, {"nvcc"}, ""}, {}};
  std::vector<std::string> &Words = Made.Command.CommandLine;
  const Job *Model = closest(Known.Entries, File, [](const Job &Entry) {
    return compilesCuda(Entry.Command);
  });
  if (Model) {
    Made.Command.Directory = Model->Command.Directory;
    Words = Model->Command.CommandLine;
  } else if (Asked.Flags) {
    append_range(Words, *Asked.Flags);
  } else {
    Made.Command = inferCommand(File);
  }
  erase_if(Words, [&](const std::string &Word) {
    return Word == "--" ||
           (!Word.starts_with('-') && realPath(Word, Made.Command.Directory) ==
                                          (Model ? Model->File : Made.File));
  });
  if (!isSource(kindOf(File)))
    append_values(Words, "-x", "cu");
  Words.push_back(File);
  return Made;
}

FlagInference &Guesser::treeOf(StringRef File) {
  const std::string Root = SourceTree::rootOf(File);
  return Trees.try_emplace(Root, Root, Asked.CudaPath, Scanner).first->second;
}

Units Guesser::neighboursOf(StringRef File, const Database &Known,
                            bool (*Wanted)(FileKind)) {
  std::vector<std::pair<ptrdiff_t, StringRef>> Files;
  auto Rank = [&](StringRef Path) {
    if (Files.empty() || Files.back().second != Path)
      Files.emplace_back(-sharedFolders(Path, File), Path);
  };
  for (const Job &Entry : Known.Entries)
    Rank(Entry.File);
  if (Known.Entries.empty())
    for (const std::string &Path : treeOf(File).files())
      if (Wanted(kindOf(Path)))
        Rank(Path);
  sort(Files);
  Units Near;
  for (const StringRef Path :
       make_second_range(ArrayRef(Files).take_front(MostNeighbours))) {
    for (const Job &Entry :
         std::ranges::equal_range(Known.Entries, Path, {}, [](const Job &J) {
           return StringRef(J.File);
         }))
      Near.push_back(&Entry);
    if (Known.Entries.empty())
      Near.push_back(&jobFor(spelledPath(Path), Known));
  }
  return Near;
}

} // namespace cudatidy
