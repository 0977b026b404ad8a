#include "driver/project/Guesser.h"

#include "frontend/command/CommandLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace cudatidy {

std::pair<bool, size_t> closeness(StringRef Unit, StringRef File) {
  return {sys::path::stem(Unit) == sys::path::stem(File),
          sharedFolders(Unit, File)};
}

const Job *closestEntry(const Database &Known, StringRef File,
                        function_ref<bool(const Job &)> Suits) {
  std::map<std::pair<bool, size_t>, std::vector<StringRef>> Ranked;
  for (const StringRef Unit : Known.files())
    Ranked[closeness(Unit, File)].push_back(Unit);
  for (const auto &Rank : reverse(Ranked))
    for (const StringRef Unit : Rank.second)
      for (const Job &Entry : Known.entriesOf(Unit))
        if (Suits(Entry))
          return &Entry;
  return nullptr;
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
  const Job *Model = closestEntry(Known, File, [](const Job &Entry) {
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

std::string Guesser::keyOfTree(StringRef File) {
  return utostr(xxh3_64bits(join(treeOf(File).files(), "\n")));
}

bool Guesser::lookedInBuilds() const {
  return any_of(make_second_range(Trees),
                std::mem_fn(&FlagInference::lookedInBuilds));
}

Units Guesser::neighboursOf(StringRef File, const Database &Known,
                            bool (*Wanted)(FileKind)) {
  std::vector<std::pair<ptrdiff_t, StringRef>> Files;
  auto Rank = [&](StringRef Path) {
    Files.emplace_back(-sharedFolders(Path, File), Path);
  };
  for_each(Known.files(), Rank);
  if (Known.empty())
    for (const std::string &Path : treeOf(File).files())
      if (Wanted(kindOf(Path)))
        Rank(Path);
  const auto Last = Files.begin() + std::min(Files.size(), MostNeighbours);
  std::partial_sort(Files.begin(), Last, Files.end());
  Units Near;
  for (const StringRef Path :
       make_second_range(make_range(Files.begin(), Last)))
    if (Known.empty())
      Near.push_back(&jobFor(spelledPath(Path), Known));
    else
      append_range(Near, make_pointer_range(Known.entriesOf(Path)));
  return Near;
}

} // namespace cudatidy
