#include "driver/project/Plan.h"

#include "driver/project/Database.h"
#include "driver/project/Links.h"
#include "findings/Wording.h"
#include "frontend/SourceFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// Callers are looked for among this many units around each folder.
constexpr size_t MostNeighbours = 400;
constexpr size_t MostFoldersNamed = 8;

bool isUnder(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

/// Higher for the unit whose flags are the likelier to suit \p File.
std::pair<bool, size_t> closeness(const Job &Work, StringRef File) {
  return {sys::path::stem(Work.File) == sys::path::stem(File),
          sharedFolders(Work.File, File)};
}

/// The closest to \p File of the \p Units that \p Suits accepts.
const Job *closest(ArrayRef<Job> Units, StringRef File,
                   function_ref<bool(const Job &)> Suits) {
  const Job *Best = nullptr;
  for (const Job &Work : Units)
    if ((!Best || closeness(Work, File) > closeness(*Best, File)) &&
        Suits(Work))
      Best = &Work;
  return Best;
}

class Planner {
public:
  explicit Planner(const Request &Asked) : Asked(Asked) {}
  Expected<Plan> plan();

private:
  Error addProject();
  Error addPath(const std::string &Path);
  void addFile(const std::string &File, const Database &Known);
  void addFolder(StringRef Folder, const Database &Known);
  void addFilesIn(StringRef Folder, const Database &Known);
  void addHeader(const std::string &Header, const Database &Known);
  Job &add(const Job &Work);
  void dropIncludedSources();

  Expected<const Database *> databaseNear(StringRef Folder);
  Expected<const Database *> databaseFor(StringRef Path);
  bool usesCuda(const Job &Entry);
  /// For a file that is not in \p Known.
  bool concernsCuda(const std::string &File, const Database &Known);
  Job jobFor(const std::string &File, const Database &Known);
  SourceTree &treeOf(StringRef File);
  std::vector<Job> neighboursOf(StringRef File, const Database &Known);
  void link();
  void noteInferences();

  const Request &Asked;
  Plan Result;
  IncludeScanner Scanner;
  /// By path. The one without a path is empty, and stands for no database.
  std::map<std::string, Database> Databases = {{"", {}}};
  StringMap<std::string> NearestDatabase;
  std::map<std::string, SourceTree> Trees; ///< By root.
  /// For each folder with a job, the database that its flags come from.
  std::map<std::string, const Database *> Origins;
  /// Placed last, so that they can use the units that are checked anyway.
  std::map<std::string, const Database *> Headers;
  std::map<std::pair<std::string, std::vector<std::string>>, size_t> Added;
};

Expected<const Database *> Planner::databaseNear(StringRef Folder) {
  const auto [Slot, IsNew] = NearestDatabase.try_emplace(Folder);
  std::string &Path = Slot->second;
  if (IsNew && !Asked.Flags)
    Path = Asked.BuildPath.empty() ? findDatabase(Folder).value_or("")
                                   : Asked.BuildPath;
  if (!Databases.contains(Path))
    if (Error Failure = loadDatabase(Path).moveInto(Databases[Path]))
      return Failure;
  return &Databases[Path];
}

/// The working folder's database if it knows \p Path, and else the one nearest
/// to \p Path.
Expected<const Database *> Planner::databaseFor(StringRef Path) {
  Expected<const Database *> Here = databaseNear(realPath("."));
  if (!Here || any_of((*Here)->Entries, [&](const Job &Entry) {
        return isUnder(Entry.File, Path);
      }))
    return Here;
  Expected<const Database *> There = databaseNear(
      sys::fs::is_directory(Path) ? Path : sys::path::parent_path(Path));
  if (There && (*There)->Path.empty())
    return Here;
  return There;
}

bool Planner::usesCuda(const Job &Entry) {
  return compilesCuda(Entry.Command) ||
         (kindOf(Entry.File) == FileKind::Host && Scanner.callsRuntime(Entry));
}

bool Planner::concernsCuda(const std::string &File, const Database &Known) {
  const FileKind Kind = kindOf(File);
  return Kind == FileKind::Cuda || Kind == FileKind::CudaHeader ||
         (Kind != FileKind::Other &&
          (Scanner.outlineOf(File).HasDeviceCode ||
           Scanner.callsRuntime(jobFor(File, Known))));
}

/// A job for a file that has no entry: with the flags after `--`, with those of
/// the closest CUDA entry, or with those that its includes need.
Job Planner::jobFor(const std::string &File, const Database &Known) {
  Job Made = {File, {realPath("."), File, {"nvcc"}, ""}, {}};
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
    append_range(Words, treeOf(File).flagsFor(File));
  }
  erase_if(Words, [&](const std::string &Word) {
    return Word == "--" || realPath(Word, Made.Command.Directory) ==
                               (Model ? Model->File : File);
  });
  if (!isSource(kindOf(File)))
    append_values(Words, "-x", "cu");
  Words.push_back(File);
  return Made;
}

Job &Planner::add(const Job &Work) {
  const auto [Slot, IsNew] = Added.try_emplace(
      {Work.File, Work.Command.CommandLine}, Result.Jobs.size());
  if (IsNew)
    Result.Jobs.push_back(Work);
  return Result.Jobs[Slot->second];
}

/// With no database to say so, a source that another includes is a header.
void Planner::dropIncludedSources() {
  if (Asked.Flags || Databases.size() > 1)
    return;
  StringSet<> Included;
  for (const Job &Work : Result.Jobs)
    if (!Included.contains(Work.File))
      for (const StringRef File : Scanner.filesOf(Work).keys())
        if (File != Work.File)
          Included.insert(File);
  Added.clear();
  for (const Job &Work : std::exchange(Result.Jobs, {}))
    if (Included.contains(Work.File))
      Headers.emplace(Work.File, &Databases[""]);
    else
      add(Work);
}

SourceTree &Planner::treeOf(StringRef File) {
  const std::string Here = realPath("."),
                    Folder = sys::path::parent_path(File).str();
  const std::string Root =
      repositoryRoot(Folder).value_or(isUnder(File, Here) ? Here : Folder);
  return Trees.try_emplace(Root, Root, Asked.CudaPath, Scanner, Result.Guessed)
      .first->second;
}

/// The units closest to \p File: those of \p Known, or else the tree's sources.
std::vector<Job> Planner::neighboursOf(StringRef File, const Database &Known) {
  std::vector<std::pair<ptrdiff_t, StringRef>> Files;
  auto Rank = [&](StringRef Path) {
    if (Files.empty() || Files.back().second != Path)
      Files.emplace_back(-sharedFolders(Path, File), Path);
  };
  for (const Job &Entry : Known.Entries)
    Rank(Entry.File);
  if (Known.Entries.empty())
    for (const std::string &Path : treeOf(File).files())
      if (isSource(kindOf(Path)))
        Rank(Path);
  sort(Files);
  std::vector<Job> Units;
  for (const StringRef Path :
       make_second_range(ArrayRef(Files).take_front(MostNeighbours))) {
    append_range(Units, std::ranges::equal_range(
                            Known.Entries, Path, {},
                            [](const Job &J) { return StringRef(J.File); }));
    if (Known.Entries.empty())
      Units.push_back(jobFor(realPath(Path), Known));
  }
  return Units;
}

void Planner::addFile(const std::string &File, const Database &Known) {
  Origins.emplace(sys::path::parent_path(File), &Known);
  const auto Entries =
      std::ranges::equal_range(Known.Entries, File, {}, &Job::File);
  for (const Job &Entry : Entries)
    if (Asked.Reason == Naming::ToCheck || usesCuda(Entry))
      add(Entry);
    else if (Asked.Reason == Naming::Changed)
      add(Entry).OnlyAsCaller = true;
  if (!Entries.empty())
    return;
  // A source that its project does not compile is often included by another.
  const bool Exists = sourceFileSystem()->exists(File);
  if (Exists && (!isSource(kindOf(File)) || !Known.Entries.empty()))
    Headers.emplace(File, &Known);
  else if (Asked.Reason == Naming::ToCheck ||
           (Exists && concernsCuda(File, Known)))
    add(jobFor(File, Known));
  else if (Exists && Asked.Reason == Naming::Changed)
    add(jobFor(File, Known)).OnlyAsCaller = true;
}

void Planner::addFilesIn(StringRef Folder, const Database &Known) {
  for (const std::string &Path : listFolder(Folder)) {
    const FileKind Kind = kindOf(Path);
    if (sys::fs::is_directory(Path)) {
      if (holdsSources(Path))
        addFilesIn(Path, Known);
    } else if (Kind == FileKind::Cuda || Kind == FileKind::CudaHeader ||
               (Kind == FileKind::Header &&
                Scanner.outlineOf(Path).HasDeviceCode) ||
               (Kind == FileKind::Host && Known.Entries.empty() &&
                !Asked.Flags && Scanner.outlineOf(Path).CallsRuntime)) {
      addFile(realPath(Path), Known);
    }
  }
}

void Planner::addFolder(StringRef Folder, const Database &Known) {
  for (const Job &Entry : Known.Entries)
    if (isUnder(Entry.File, Folder) && usesCuda(Entry))
      addFile(Entry.File, Known);
  addFilesIn(Folder, Known);
}

void Planner::addHeader(const std::string &Header, const Database &Known) {
  auto Includes = [&](const Job &Work) {
    return Scanner.includes(Work, Header);
  };
  auto IncludesAsCuda = [&](const Job &Work) {
    return Includes(Work) && compilesCuda(Work.Command);
  };
  const Job *Through = closest(Result.Jobs, Header, IncludesAsCuda);
  if (!Through)
    Through = closest(Known.Entries, Header, IncludesAsCuda);
  // A host compiler would not see a header's device code.
  if (!Through && !Scanner.outlineOf(Header).HasDeviceCode)
    Through = closest(Known.Entries, Header, Includes);
  std::vector<Job> Neighbours;
  if (Known.Entries.empty() && (!Through || Asked.Reason == Naming::Changed)) {
    Neighbours = neighboursOf(Header, Known);
    if (!Through)
      Through = closest(Neighbours, Header, IncludesAsCuda);
    if (!Through && !Scanner.outlineOf(Header).HasDeviceCode)
      Through = closest(Neighbours, Header, Includes);
  }
  // Adding a job moves the others.
  const std::optional<Job> Chosen =
      Through ? std::optional(*Through) : std::nullopt;
  Through = Chosen ? &*Chosen : nullptr;

  if (Asked.Reason == Naming::Changed)
    for (const Job &Unit : concat<const Job>(Known.Entries, Neighbours))
      if (Includes(Unit)) {
        Job &Added = add(Unit);
        Added.OnlyAsCaller = !usesCuda(Unit);
        Added.Headers.push_back(Header);
      }
  if (Asked.Reason == Naming::ToCheck || concernsCuda(Header, Known))
    Result.Fallbacks.push_back(jobFor(Header, Known));
  else if (!Through || !usesCuda(*Through))
    return;
  if (Through)
    add(*Through).Headers.push_back(Header);
  else if (!Known.Entries.empty())
    Result.Notices.push_back(displayPath(Header) + " is not in " +
                             displayPath(Known.Path) +
                             ", so its flags are guessed");
}

Error Planner::addPath(const std::string &Path) {
  const std::string Real = realPath(Path);
  Expected<const Database *> Known = databaseFor(Real);
  if (!Known)
    return Known.takeError();
  if (sys::fs::is_directory(Real))
    addFolder(Real, **Known);
  else
    addFile(Real, **Known);
  return Error::success();
}

Error Planner::addProject() {
  const std::string Here = realPath(".");
  Expected<const Database *> Known = databaseNear(Here);
  if (!Known)
    return Known.takeError();
  for (const Job &Entry : (*Known)->Entries)
    if (usesCuda(Entry))
      addFile(Entry.File, **Known);
  if (!Result.Jobs.empty()) {
    Result.Notices.push_back("using " + displayPath((*Known)->Path));
    return Error::success();
  }
  if (!Asked.BuildPath.empty() && !Asked.Flags)
    return createStringError(displayPath((*Known)->Path) +
                             " lists no file that uses CUDA");
  addFolder(Here, Databases[""]);
  if (!Asked.Flags)
    Result.Notices.emplace_back("no compile_commands.json with CUDA files was "
                                "found, so the flags are inferred");
  return Error::success();
}

void Planner::noteInferences() {
  SmallVector<std::string> Folders;
  for (const std::string &Folder : Result.Guessed.IncludeFolders)
    Folders.push_back(Folder == realPath(".") ? "." : displayPath(Folder));
  if (!Folders.empty())
    Result.Notices.push_back(
        "inferred " + counted(Folders.size(), "include folder") + ": " +
        join(ArrayRef(Folders).take_front(MostFoldersNamed), ", ") +
        (Folders.size() > MostFoldersNamed ? ", ..." : ""));
  if (!Result.Guessed.Macros.empty())
    Result.Notices.push_back("defined " + join(Result.Guessed.Macros, ", ") +
                             ", without which CUDA's headers are left out");
  if (!Result.Guessed.PyTorch.empty())
    Result.Notices.push_back("using PyTorch's headers in " +
                             displayPath(Result.Guessed.PyTorch));
}

void Planner::link() {
  const bool WithCallees = Asked.Reason == Naming::Changed;
  std::set<StringRef> Folders;
  for (const Job &Work : Result.Jobs)
    if (!Asked.Flags && (WithCallees || mayHaveCallers(Work, Scanner)))
      Folders.insert(sys::path::parent_path(Work.File));
  std::vector<Job> Others;
  std::set<const Database *> Whole;
  for (const StringRef Folder : Folders) {
    const auto Origin = Origins.find(Folder.str());
    const Database *Known =
        Origin == Origins.end() ? Origins.begin()->second : Origin->second;
    if (Whole.contains(Known))
      continue;
    const std::vector<Job> Near = neighboursOf((Folder + "/*").str(), *Known);
    append_range(Others, Near);
    if (Near.size() < MostNeighbours)
      Whole.insert(Known);
  }
  addLinks(Result, Others, WithCallees, Scanner);
}

Expected<Plan> Planner::plan() {
  Result.MayBeEmpty = Asked.Reason != Naming::ToCheck;
  if (Asked.Paths.empty() && !Result.MayBeEmpty)
    if (Error Failure = addProject())
      return Failure;
  for (const std::string &Path : Asked.Paths)
    if (Error Failure = addPath(Path))
      return Failure;
  dropIncludedSources();
  for (const auto &[Header, Known] : Headers)
    addHeader(Header, *Known);
  if (Result.Jobs.empty() && Result.Fallbacks.empty() && !Result.MayBeEmpty)
    return createStringError(
        "found no CUDA file in " +
        (Asked.Paths.empty() ? "this folder, and no compile_commands.json that "
                               "lists one"
                             : join(Asked.Paths, ", ")));
  // The order of the arguments must not decide which of two findings is shown.
  sort(Result.Jobs);
  noteInferences();
  // What other units need is not the user's concern.
  const Inferred Shown = Result.Guessed;
  link();
  Result.Guessed = Shown;
  return std::move(Result);
}

} // namespace

Expected<Plan> makePlan(const Request &Asked) { return Planner(Asked).plan(); }

} // namespace cudatidy
