// The members of `Database`: its entries by file, in a form that can be cached.
#include "driver/project/Database.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cudatidy {
namespace {

/// The links that were followed, and then each file and its commands.
enum Part : uint8_t { LinksPart, FirstFile };

/// Ends each word, which may be any other bytes.
constexpr char End = '\0';

StringRef takeWord(StringRef &Text) {
  StringRef Word;
  std::tie(Word, Text) = Text.split(End);
  return Word;
}

void append(std::string &Text, const CompileCommand &Command) {
  for (const std::string &Word :
       {Command.Directory, Command.Filename, Command.Output,
        utostr(Command.CommandLine.size())})
    Text += Word + End;
  for (const std::string &Word : Command.CommandLine)
    Text += Word + End;
}

CompileCommand takeCommand(StringRef &Text) {
  CompileCommand Command;
  for (std::string *Word :
       {&Command.Directory, &Command.Filename, &Command.Output})
    *Word = takeWord(Text);
  size_t Count = 0;
  to_integer(takeWord(Text), Count, 10);
  while (Count-- > 0 && !Text.empty())
    Command.CommandLine.emplace_back(takeWord(Text));
  return Command;
}

std::vector<std::string> withoutOutputs(ArrayRef<std::string> Words) {
  std::vector<std::string> Kept;
  for (size_t I = 0; I < Words.size(); ++I) {
    if (is_contained({"-o", "-MT", "-MF", "-MQ"}, StringRef(Words[I])))
      ++I;
    else
      Kept.push_back(Words[I]);
  }
  return Kept;
}

/// Finds real paths with one search for each folder.
class Resolver {
public:
  std::string realFile(const CompileCommand &Command) {
    SmallString<256> Spelled(Command.Filename);
    sys::path::make_absolute(Command.Directory, Spelled);
    const auto [Folder, IsNew] =
        Folders.try_emplace(sys::path::parent_path(Spelled));
    if (IsNew)
      Folder->second = resolve(Folder->first());
    const std::string File = (StringRef(Folder->second).rtrim('/') + "/" +
                              sys::path::filename(Spelled))
                                 .str();
    return sys::fs::is_symlink_file(File) ? resolve(File) : File;
  }

  /// Each path that led elsewhere than it says, and where.
  std::string Links;

private:
  std::string resolve(StringRef Path) {
    std::string Real = realPath(Path);
    SmallString<256> Plain(Path);
    sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
    if (Plain != Real)
      Links += Path.str() + End + Real + End;
    return Real;
  }

  StringMap<std::string> Folders;
};

} // namespace

Database::Database(std::string Where, std::vector<CompileCommand> Commands)
    : Path(std::move(Where)) {
  Resolver Paths;
  std::vector<Job> Entries;
  std::set<std::pair<std::string, std::vector<std::string>>> Seen;
  for (CompileCommand &Command : Commands) {
    if (sys::path::is_relative(Command.Directory))
      Command.Directory =
          realPath(Command.Directory, sys::path::parent_path(Path));
    std::string File = Paths.realFile(Command);
    std::vector<std::string> Key = withoutOutputs(Command.CommandLine);
    Key.push_back(Command.Directory);
    if (Seen.emplace(File, std::move(Key)).second)
      Entries.push_back({std::move(File), std::move(Command), {}});
  }
  sort(Entries);
  Texts = {Paths.Links};
  for (const Job &Entry : Entries) {
    if (Texts.size() == FirstFile || Texts[Texts.size() - 2] != Entry.File)
      append_values(Texts, Entry.File, "");
    append(Texts.back(), Entry.Command);
  }
  Stored.Parts.assign(Texts.begin(), Texts.end());
  listFiles();
}

void Database::listFiles() {
  for (size_t I = FirstFile; I + 1 < Stored.Parts.size(); I += 2)
    Files.push_back(Stored.Parts[I]);
}

std::optional<Database> Database::restore(std::string Where, CacheEntry Entry,
                                          ArrayRef<std::string> Named) {
  if (Entry.Parts.empty())
    return std::nullopt;
  for (StringRef Links = Entry.Parts[LinksPart]; !Links.empty();)
    if (const StringRef Link = takeWord(Links);
        realPath(Link) != takeWord(Links))
      return std::nullopt;
  Database Result;
  Result.Path = std::move(Where);
  Result.Stored = std::move(Entry);
  Result.listFiles();
  // A folder may have become a link since, and so hide a file that is named.
  StringSet<> Unlisted;
  for (const std::string &File : Named)
    if (Result.entriesOf(realPath(File)).empty())
      Unlisted.insert(sys::path::filename(File));
  for (const StringRef File : Result.Files)
    if (!Unlisted.empty() && Unlisted.contains(File.rsplit('/').second) &&
        realPath(File) != File)
      return std::nullopt;
  return Result;
}

ArrayRef<Job> Database::entriesOf(StringRef File) const {
  const auto Found = lower_bound(Files, File);
  if (Found == Files.end() || *Found != File)
    return {};
  const auto [Entries, IsNew] = Decoded.try_emplace(File);
  StringRef Text = Stored.Parts[FirstFile + (2 * (Found - Files.begin())) + 1];
  while (IsNew && !Text.empty())
    Entries->second.push_back({File.str(), takeCommand(Text), {}});
  return Entries->second;
}

Units Database::entries() const {
  Units All;
  for (const StringRef File : Files)
    append_range(All, make_pointer_range(entriesOf(File)));
  return All;
}

} // namespace cudatidy
