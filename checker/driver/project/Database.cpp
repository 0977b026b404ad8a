#include "driver/project/Database.h"

#include "driver/project/BuildLog.h"
#include "findings/Json.h"
#include "findings/Reproducer.h"
#include "findings/Wording.h"
#include "frontend/SourceFiles.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace cudatidy {
namespace {

/// Reaches `out/build/<preset>`, where CMake presets often build.
constexpr unsigned BuildFolderDepth = 2;

constexpr StringLiteral FromWindows =
    "it was written on Windows, so its paths mean nothing here; configure the "
    "project on this machine, or remove it to have the flags inferred";

std::string databaseIn(StringRef Folder) {
  SmallString<256> Path(Folder);
  sys::path::append(Path, "compile_commands.json");
  return Path.str().str();
}

/// The shallowest database under a build folder of \p Folder, and the first by
/// name among those, so that `build` wins over `build-debug`.
std::optional<std::string> findInBuildFolders(StringRef Folder) {
  std::vector<std::string> Level = listFolder(Folder);
  erase_if(Level, std::not_fn(isBuildFolder));
  for (unsigned Depth = 0; Depth <= BuildFolderDepth; ++Depth) {
    for (const std::string &Build : Level)
      if (sys::fs::exists(databaseIn(Build)))
        return databaseIn(Build);
    if (Depth < BuildFolderDepth)
      for (const std::string &Build : std::exchange(Level, {}))
        append_range(Level, listFolder(Build));
  }
  return std::nullopt;
}

/// Empty for a Ninja file or a log, which rest on more than their own text.
std::string keyOf(const std::string &Path) {
  const auto Text = sourceFileSystem()->getBufferForFile(Path);
  if (!Text || !Path.ends_with(".json") || programIdentity().empty())
    return "";
  return cacheKey({"database", programIdentity(), Path,
                   utostr(xxh3_64bits((*Text)->getBuffer()))});
}

Expected<Commands> readLog(StringRef Text, StringRef Path) {
  // A log does not say where it starts: beside it, or else here.
  Commands Found = readBuildLog(Text, sys::path::parent_path(Path));
  if (Found.empty() && Text.contains("nvcc.exe"))
    return createStringError(FromWindows);
  if (Found.empty())
    return createStringError(
        "it holds no command that compiles a CUDA or C++ file; "
        "for a built project, try 'make -n -B'");
  if (!sys::fs::exists(realPath(Found[0].Filename, Found[0].Directory)) &&
      !Path.ends_with(".ninja"))
    return readBuildLog(Text, realPath("."));
  return Found;
}

Expected<Commands> readCommands(StringRef Path) {
  if (Path.ends_with(".ninja")) {
    Expected<std::string> Log = ninjaAsLog(Path);
    return Log ? readLog(*Log, Path) : Log.takeError();
  }
  const auto Buffer = readSource(Path);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  if (!Path.ends_with(".json"))
    return readLog(Text, Path);
  Text.consume_front("\xEF\xBB\xBF");
  // Clang reads the file as YAML, which lets some broken JSON pass in silence.
  if (Error Failure = parseJson(Text).takeError())
    return createStringError("it is not valid JSON: " +
                             toString(std::move(Failure)));
  std::string Why;
  const auto Parsed = tooling::JSONCompilationDatabase::loadFromBuffer(
      Text, Why, tooling::JSONCommandLineSyntax::Gnu);
  if (!Parsed)
    return createStringError(Why);
  Commands All = Parsed->getAllCompileCommands();
  if (any_of(All, [](const tooling::CompileCommand &Command) {
        return !Command.Directory.starts_with('/') &&
               sys::path::is_absolute(Command.Directory,
                                      sys::path::Style::windows);
      }))
    return createStringError(FromWindows);
  return All;
}

} // namespace

std::string realPath(StringRef Path, StringRef Folder) {
  SmallString<256> Absolute(Path), Real;
  if (!Folder.empty())
    sys::path::make_absolute(Folder, Absolute);
  std::ignore = sys::fs::make_absolute(Absolute);
  if (!sys::fs::real_path(Absolute, Real))
    return Real.str().str();
  sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  return Absolute.str().str();
}

std::string spelledPath(StringRef Path) {
  std::string Real = realPath(Path);
  if (!isSource(kindOf(Path)) || kindOf(Path) == kindOf(Real))
    return Real;
  return realPath(sys::path::parent_path(Path)) + "/" +
         sys::path::filename(Path).str();
}

FileKind kindOf(StringRef Path) {
  return StringSwitch<FileKind>(sys::path::extension(Path))
      .Case(".cu", FileKind::Cuda)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".C"}, FileKind::Host)
      .Case(".cuh", FileKind::CudaHeader)
      .Cases({".h", ".hh", ".hpp", ".hxx"}, FileKind::Header)
      .Default(FileKind::Other);
}

bool isBuildFolder(StringRef Path) {
  static const Regex Names("^(_?build(dir|[-_.].*)?|.*[-_]build(-.*)?|out)$",
                           Regex::IgnoreCase);
  return Names.match(sys::path::filename(Path));
}

bool holdsBuild(const std::string &Folder) {
  return sys::fs::exists(Folder + "/CMakeCache.txt") ||
         sys::fs::exists(Folder + "/meson-private");
}

bool holdsSources(const std::string &Folder) {
  // A build's and an environment's files are not the project's; a link may be a
  // cycle.
  const bool IsEnvironment = sys::fs::exists(Folder + "/pyvenv.cfg") ||
                             sys::fs::exists(Folder + "/conda-meta");
  const bool IsTools = is_contained<StringRef>({"CMakeFiles", "node_modules"},
                                               sys::path::filename(Folder)) ||
                       sys::fs::exists(Folder + "/" + ReproducersMark);
  const bool IsOwn = !IsEnvironment && !IsTools && !holdsBuild(Folder);
  return IsOwn && !sys::fs::is_symlink_file(Folder);
}

bool isUnder(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

size_t sharedFolders(StringRef A, StringRef B) {
  return A.take_front(std::ranges::mismatch(A, B).in1 - A.begin()).count('/');
}

std::optional<std::string> findDatabase(StringRef Folder) {
  for (; !Folder.empty(); Folder = sys::path::parent_path(Folder)) {
    if (sys::fs::exists(databaseIn(Folder)))
      return databaseIn(Folder);
    if (std::optional<std::string> Found = findInBuildFolders(Folder))
      return Found;
    if (sys::fs::is_directory(Folder + "/.git"))
      break;
  }
  return std::nullopt;
}

std::optional<FixedFlags> fixedFlagsAt(StringRef Path) {
  static constexpr StringLiteral Name = "compile_flags.txt";
  FixedFlags Result = {Path.str()};
  if (sys::path::filename(Path) != Name)
    Result.Path += "/" + Name.str();
  if (!sys::fs::exists(Result.Path) || sys::fs::exists(databaseIn(Path)))
    return std::nullopt;
  Result.Path =
      realPath(sys::path::parent_path(Result.Path)) + "/" + Name.str();
  const std::string Whole = sourceText(Result.Path);
  StringRef Text = Whole;
  Text.consume_front("\xEF\xBB\xBF");
  for (const StringRef Line : split(Text, '\n'))
    if (!Line.trim().empty())
      Result.Words.emplace_back(Line.trim());
  return Result;
}

std::optional<FixedFlags> findFixedFlags(StringRef File) {
  for (StringRef Folder = sys::path::parent_path(File); !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    if (std::optional<FixedFlags> Found = fixedFlagsAt(Folder))
      return Found;
    if (sys::fs::exists(Folder + "/.git"))
      break;
  }
  return std::nullopt;
}

std::optional<std::string> repositoryRoot(StringRef Folder) {
  for (; !Folder.empty(); Folder = sys::path::parent_path(Folder))
    if (sys::fs::exists(Folder + "/.git"))
      return Folder.str();
  return std::nullopt;
}

Expected<Database> loadDatabase(StringRef Path, const std::string &CacheDir,
                                ArrayRef<std::string> Named) {
  const std::string Real =
      realPath(sys::fs::is_directory(Path) ? databaseIn(Path) : Path);
  const CacheFolder Cache(CacheDir);
  const std::string Key = CacheDir.empty() ? "" : keyOf(Real);
  std::optional<Database> Result;
  if (auto Entry = Key.empty() ? std::nullopt : Cache.load(Key))
    Result = Database::restore(Real, std::move(*Entry), Named);
  if (!Result) {
    auto Commands = readCommands(Real);
    if (!Commands)
      return createStringError("cannot read the compile database " +
                               displayPath(Real) + ": " +
                               toString(Commands.takeError()));
    Result.emplace(Real, std::move(*Commands));
    // A build may have rewritten it meanwhile.
    if (Key.empty() || keyOf(Real) != Key)
      return std::move(*Result);
    Cache.store(Key, Result->index());
  }
  Result->Key = Key;
  return std::move(*Result);
}

} // namespace cudatidy
