#include "driver/project/Plan.h"

#include "driver/project/Guesser.h"
#include "driver/project/LinkCache.h"
#include "driver/project/Links.h"
#include "findings/Wording.h"
#include "frontend/SourceFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

class Planner {
public:
  explicit Planner(const Request &Asked);
  Expected<Plan> plan();

private:
  Error addProject();
  Error addPath(const std::string &Path);
  void addFile(const std::string &Spelled, const Database &Known);
  void addFolder(StringRef Folder, const Database &Known);
  void addFilesIn(StringRef Folder, const Database &Known);
  bool addHeader(const std::string &Header, const Database &Known);
  void addThrough(const Job &Includer, const std::string &Header,
                  const Database &Known);
  void addLooseHeaders(std::vector<Job> Loose);
  Job &add(const Job &Work);
  void dropIncludedSources();

  Expected<const Database *> databaseNear(StringRef Folder);
  Expected<const Database *> databaseFor(StringRef Path);
  bool usesCuda(const Job &Entry);
  [[nodiscard]] bool mustParse(StringRef File) const {
    return Asked.Reason == Naming::ToCheck && Named.contains(File);
  }
  /// For a file that is not in \p Known.
  bool concernsCuda(const std::string &File, const Database &Known);
  Units mayInclude(StringRef Header, const Database &Known);
  std::optional<Job> includerOf(const std::string &Header,
                                const Database &Known);
  void link();
  /// The folders in which to look for other units, each with its database.
  std::map<std::string, const Database *> foldersToLink();
  bool restoreLinks(const std::map<std::string, const Database *> &Folders);
  void noteInferences();

  const Request &Asked;
  Plan Result;
  StringSet<> Named; ///< The files that the user asked for one by one.
  bool LacksDatabase = false;
  IncludeScanner Scanner;
  Guesser Guess{Asked, Scanner};
  /// Only where files are named. A whole project is scanned anyway.
  std::optional<LinkCache> KeptLinks;
  /// By path. The one without a path is empty, and stands for no database.
  std::map<std::string, Database> Databases;
  StringMap<std::string> NearestDatabase;
  /// For each folder with a job, the database that its flags come from.
  std::map<std::string, const Database *> Origins;
  /// Placed last, so that they can use the units that are checked anyway.
  std::map<std::string, const Database *> Headers;
  std::map<std::pair<std::string, std::vector<std::string>>, size_t> Added;
};

Planner::Planner(const Request &Asked) : Asked(Asked) {
  Databases.try_emplace("");
  if (!Asked.CacheDir.empty() && !Asked.Flags && !Asked.Paths.empty() &&
      none_of(Asked.Paths,
              [](StringRef Path) { return sys::fs::is_directory(Path); }))
    KeptLinks.emplace(Asked.CacheDir, Scanner);
}

Expected<const Database *> Planner::databaseNear(StringRef Folder) {
  const auto [Slot, IsNew] = NearestDatabase.try_emplace(Folder);
  std::string &Path = Slot->second;
  if (IsNew && !Asked.Flags && !Guess.hasNamedFlags())
    Path = Asked.BuildPath.empty() ? findDatabase(Folder).value_or("")
                                   : Asked.BuildPath;
  if (!Databases.contains(Path))
    if (Error Failure =
            loadDatabase(Path, KeptLinks ? Asked.CacheDir : "", Asked.Paths)
                .moveInto(Databases[Path]))
      return Failure;
  return &Databases[Path];
}

/// The working folder's database if it knows \p Path, and else the one nearest
/// to \p Path.
Expected<const Database *> Planner::databaseFor(StringRef Path) {
  Expected<const Database *> Here = databaseNear(realPath("."));
  if (!Here || any_of((*Here)->files(),
                      [&](StringRef File) { return isUnder(File, Path); }))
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
           Scanner.callsRuntime(Guess.jobFor(File, Known))));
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

void Planner::addFile(const std::string &Spelled, const Database &Known) {
  const std::string File = realPath(Spelled);
  Origins.emplace(sys::path::parent_path(File), &Known);
  const ArrayRef<Job> Entries = Known.entriesOf(File);
  for (const Job &Entry : Entries)
    if (Asked.Reason == Naming::ToCheck || usesCuda(Entry))
      add(Entry);
    else if (Asked.Reason == Naming::Changed)
      add(Entry).OnlyAsCaller = true;
  if (!Entries.empty())
    return;
  // A source that its project does not compile is often included by another.
  const bool Exists = sourceFileSystem()->exists(File);
  const bool IsLeftOut = !Known.empty() && Spelled == File;
  if (Exists && (!isSource(kindOf(Spelled)) || IsLeftOut))
    Headers.emplace(File, &Known);
  else if (Asked.Reason == Naming::ToCheck ||
           (Exists && concernsCuda(Spelled, Known)))
    add(Guess.jobFor(Spelled, Known));
  else if (Exists && Asked.Reason == Naming::Changed)
    add(Guess.jobFor(Spelled, Known)).OnlyAsCaller = true;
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
               (Kind == FileKind::Host && Known.empty() && !Asked.Flags &&
                Scanner.outlineOf(Path).CallsRuntime)) {
      addFile(spelledPath(Path), Known);
    }
  }
}

void Planner::addFolder(StringRef Folder, const Database &Known) {
  for (const Job *Entry : Known.entries())
    if (isUnder(Entry->File, Folder) && usesCuda(*Entry))
      addFile(Entry->File, Known);
  addFilesIn(Folder, Known);
}

/// The unit to check \p Header in, if one appears to include it.
std::optional<Job> Planner::includerOf(const std::string &Header,
                                       const Database &Known) {
  // A host compiler would not see a header's device code.
  const bool NeedsCuda = Scanner.outlineOf(Header).HasDeviceCode;
  auto Includes = [&](const Job &Work) {
    return Scanner.includes(Work, Header);
  };
  auto IncludesAsCuda = [&](const Job &Work) {
    return Includes(Work) && compilesCuda(Work.Command);
  };
  const Job *Through = closest(Result.Jobs, Header, IncludesAsCuda);
  if (Through)
    return *Through;
  const Units Others = Known.empty() ? mayInclude(Header, Known) : Units();
  auto Closest = [&](function_ref<bool(const Job &)> Suits) {
    return Known.empty() ? closest(make_pointee_range(Others), Header, Suits)
                         : closestEntry(Known, Header, Suits);
  };
  Through = Closest(IncludesAsCuda);
  if (!Through && !NeedsCuda)
    Through = Closest(Includes);
  return Through ? std::optional(*Through) : std::nullopt;
}

Units Planner::mayInclude(StringRef Header, const Database &Known) {
  if (Known.empty())
    return Guess.neighboursOf(Header, Known, isSource);
  return Known.entries();
}

/// Returns false if \p Header is to be checked and no unit includes it.
bool Planner::addHeader(const std::string &Header, const Database &Known) {
  const std::optional<Job> Through = includerOf(Header, Known);
  if (Asked.Reason == Naming::Changed)
    for (const Job *Unit : mayInclude(Header, Known))
      if (Scanner.includes(*Unit, Header)) {
        Job &Added = add(*Unit);
        Added.OnlyAsCaller = !usesCuda(*Unit);
        Added.Headers.push_back(Header);
      }
  if (Asked.Reason != Naming::ToCheck && !concernsCuda(Header, Known)) {
    if (Through && usesCuda(*Through))
      add(*Through).Headers.push_back(Header);
    return true;
  }
  if (Through)
    addThrough(*Through, Header, Known);
  return Through.has_value();
}

void Planner::addThrough(const Job &Includer, const std::string &Header,
                         const Database &Known) {
  add(Includer).Headers.push_back(Header);
  Job &Alone = Result.Fallbacks.emplace_back(Guess.jobFor(Header, Known));
  // A source that is included only in some builds is a unit in the others.
  if (!mustParse(Header))
    Alone.Role = isSource(kindOf(Header)) ? FileRole::LooseHeader
                                          : FileRole::IncludedHeader;
}

/// A header that no unit includes may need what another header puts before it,
/// so the one that includes the most goes first.
void Planner::addLooseHeaders(std::vector<Job> Loose) {
  auto Reach = [&](const Job &Work) {
    return std::pair(Scanner.filesOf(Work).size(), Named.contains(Work.File));
  };
  sort(Loose, [&](const Job &A, const Job &B) {
    return std::pair(Reach(B), A.File) < std::pair(Reach(A), B.File);
  });
  std::vector<Job> Outer;
  for (const Job &Header : Loose) {
    const Database &Known = *Headers.at(Header.File);
    auto Includes = [&](const Job &Work) {
      return Scanner.includes(Work, Header.File);
    };
    const Job *Through = closest(Outer, Header.File, Includes);
    if (!Through && Named.contains(Header.File) && Known.empty())
      for (const Job *Other : Guess.neighboursOf(Header.File, Known, isHeader))
        if (Includes(*Other) &&
            Reach(*Other) > Reach(Through ? *Through : Header))
          Through = Other;
    Job Chosen = Through ? *Through : Header;
    if (!mustParse(Chosen.File) && !isSource(kindOf(Chosen.File)))
      Chosen.Role = FileRole::LooseHeader;
    if (Through)
      addThrough(Chosen, Header.File, Known);
    else
      Outer.push_back(add(Chosen));
    if (!Known.empty())
      Result.Notices.push_back(displayPath(Header.File) + " is not in " +
                               displayPath(Known.Path) +
                               ", so its flags are guessed");
  }
}

Error Planner::addPath(const std::string &Path) {
  const std::string Real = realPath(Path);
  Expected<const Database *> Known = databaseFor(Real);
  if (!Known)
    return Known.takeError();
  if (sys::fs::is_directory(Real)) {
    addFolder(Real, **Known);
  } else {
    Named.insert(Real);
    addFile(spelledPath(Path), **Known);
  }
  return Error::success();
}

Error Planner::addProject() {
  const std::string Here = realPath(".");
  Expected<const Database *> Known = databaseNear(Here);
  if (!Known)
    return Known.takeError();
  for (const Job *Entry : (*Known)->entries())
    if (usesCuda(*Entry))
      addFile(Entry->File, **Known);
  if (!Result.Jobs.empty()) {
    Result.Notices.push_back("using " + displayPath((*Known)->Path));
    return Error::success();
  }
  if (!Asked.BuildPath.empty() && !Asked.Flags && !Guess.hasNamedFlags())
    return createStringError(displayPath((*Known)->Path) +
                             " lists no file that uses CUDA");
  addFolder(Here, Databases[""]);
  LacksDatabase = !Asked.Flags;
  return Error::success();
}

void Planner::noteInferences() {
  // What other units need is not the user's concern.
  for (const Job &Work : concat<Job>(Result.Jobs, Result.Fallbacks))
    Result.Guessed.merge(Guess.inferredFor(Work));
  if (LacksDatabase && Result.Guessed.FlagFiles.empty())
    Result.Notices.emplace_back("no compile_commands.json with CUDA files was "
                                "found, so the flags are inferred");
  append_range(Result.Notices, Result.Guessed.notices());
}

std::map<std::string, const Database *> Planner::foldersToLink() {
  std::map<std::string, const Database *> Folders;
  for (const Job &Work : Result.Jobs)
    if (!Asked.Flags &&
        (Asked.Reason == Naming::Changed || mayHaveCallers(Work, Scanner))) {
      const std::string Folder = sys::path::parent_path(Work.File).str();
      const auto Origin = Origins.find(Folder);
      Folders[Folder] =
          Origin == Origins.end() ? Origins.begin()->second : Origin->second;
    }
  return Folders;
}

bool Planner::restoreLinks(
    const std::map<std::string, const Database *> &Folders) {
  std::vector<std::string> Around = {std::to_string(int(Asked.Reason)),
                                     Asked.BuildPath, Asked.CudaPath};
  for (const auto &[Folder, Known] : Folders) {
    if (!Known->empty() && Known->Key.empty())
      KeptLinks.reset();
    append_values(Around, Folder,
                  Known->empty() ? Guess.keyOfTree(Folder + "/*") : Known->Key);
  }
  if (Folders.empty())
    KeptLinks.reset();
  return KeptLinks && KeptLinks->restore(Result, Around, Named);
}

void Planner::link() {
  const auto Folders = foldersToLink();
  if (KeptLinks && restoreLinks(Folders))
    return;
  SetVector<const Job *> Others;
  std::set<const Database *> Whole;
  for (const auto &[Folder, Known] : Folders) {
    if (Whole.contains(Known))
      continue;
    const Units Near = Guess.neighboursOf(Folder + "/*", *Known, isSource);
    Others.insert_range(Near);
    if (Near.size() < MostNeighbours)
      Whole.insert(Known);
  }
  addLinks(Result, Others.getArrayRef(), Asked.Reason == Naming::Changed,
           Scanner);
  if (KeptLinks && !Guess.lookedInBuilds())
    KeptLinks->keep(Result, Others.getArrayRef());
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
  std::vector<Job> Loose;
  for (const auto &[Header, Known] : Headers)
    if (!addHeader(Header, *Known))
      Loose.push_back(Guess.jobFor(Header, *Known));
  addLooseHeaders(std::move(Loose));
  if (Result.Jobs.empty() && !Result.MayBeEmpty)
    return createStringError(
        "found no CUDA file in " +
        (Asked.Paths.empty() ? "this folder, and no compile_commands.json that "
                               "lists one"
                             : join(Asked.Paths, ", ")));
  // The order of the arguments must not decide which of two findings is shown.
  sort(Result.Jobs);
  noteInferences();
  link();
  return std::move(Result);
}

} // namespace

Expected<Plan> makePlan(const Request &Asked) { return Planner(Asked).plan(); }

} // namespace cudatidy
