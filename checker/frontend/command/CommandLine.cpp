#include "frontend/command/CommandLine.h"

#include "frontend/Paths.h"
#include "frontend/SourceFiles.h"
#include "frontend/command/Options.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

#include <map>

using namespace llvm;

namespace cudatidy {
namespace {

constexpr auto Launchers = std::to_array<StringRef>(
    {"ccache", "sccache", "distcc", "icecc", "buildcache", "env", "time"});
constexpr auto HostExtensions = std::to_array<StringRef>(
    {".c", ".cc", ".cpp", ".cxx", ".c++", ".cp", ".C"});

/// Files that each name the next one twice would never end.
constexpr size_t MostOptionsFiles = 256;

/// What `-arch=all` stands for.
constexpr auto Cuda12Archs = std::to_array<unsigned>(
    {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90});
constexpr auto Cuda13Archs = std::to_array<unsigned>(
    {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121});
constexpr auto Cuda128Additions = std::to_array<unsigned>({100, 101, 120});

/// nvcc hands its values to a shell, which removes one more level of quotes.
StringRef unquoted(StringRef Text) {
  const bool Quoted =
      Text.size() >= 2 && Text.front() == '"' && Text.back() == '"';
  return Quoted ? Text.drop_front().drop_back() : Text;
}

/// Whether \p Item of a `-D` list starts a definition. If not, the comma before
/// it was part of a value, as in `-DSIZES=1,2` or `-DMAX(a,b)=...`.
bool startsDefinition(StringRef Item, StringRef Before) {
  return clang::isValidAsciiIdentifier(
             Item.take_until([](char C) { return C == '=' || C == '('; })) &&
         Before.count('(') == Before.count(')');
}

std::vector<std::string> valuesOf(const Option &O, bool SplitLists) {
  if (!O.IsList || !SplitLists)
    return {O.Value.str()};
  std::vector<std::string> Values;
  for (const std::string &Item : splitList(unquoted(O.Value))) {
    if (O.Does == Effect::Define && !Values.empty() &&
        !startsDefinition(Item, Values.back()))
      Values.back() += "," + Item;
    else
      Values.push_back(unquoted(Item).str());
  }
  return Values;
}

class Reader {
public:
  explicit Reader(CommandLine &Line) : Line(Line) {}

  Error read(ArrayRef<std::string> Words, bool IsNvcc) {
    while (!Words.empty()) {
      if (StringRef File = Words.front(); File.consume_front("@")) {
        Words.consume_front();
        if (Error E = readFile(File, IsNvcc))
          return E;
        continue;
      }
      const Option O = takeOption(Words);
      if (O.LacksValue)
        return createStringError("the compiler option '" + O.Name +
                                 "' needs a value");
      for (const std::string &Value : valuesOf(O, IsNvcc))
        if (Error E = apply(O, Value))
          return E;
    }
    return Error::success();
  }

  /// Settles what depends on more than one option.
  void finish(bool IsNvcc) {
    const StringRef Extension = sys::path::extension(Line.File);
    const bool ByExtension = Language.empty() || Language == "none";
    Line.IsCuda = ByExtension ? !is_contained(HostExtensions, Extension)
                              : StringRef(Language).starts_with("cu");
    Line.IsC = ByExtension ? Extension == ".c" &&
                                 !StringRef(Line.Compiler).contains("++")
                           : Language == "c";
    if (Line.ArchNames.empty())
      Line.ArchNames = Codes;
    if (!IsNvcc)
      Line.RelaxedConstexpr = Line.ExtendedLambda = true;
  }

private:
  Error readFile(StringRef Name, bool IsNvcc) {
    const std::string Path = resolvePath(Line.Directory, Name);
    const auto Text = readSource(Path);
    if (!Text)
      return createStringError("cannot read the options file '" + Path +
                               "': " + Text.getError().message());
    if (is_contained(OpenFiles, realPath(Path)))
      return createStringError("the options file '" + Path +
                               "' includes itself");
    if (Line.OptionsFiles.size() == MostOptionsFiles)
      return createStringError("options files are read more than " +
                               Twine(MostOptionsFiles) +
                               " times; the last is '" + Path + "'");
    Line.OptionsFiles.push_back(Path);
    OpenFiles.push_back(realPath(Path));
    Error Result = read(splitWords((*Text)->getBuffer()), IsNvcc);
    OpenFiles.pop_back();
    return Result;
  }

  void addFolder(StringRef Flag, StringRef Name) {
    const std::string Folder = resolvePath(Line.Directory, Name);
    if (Flag == "-I" && isPyTorch(Folder))
      Flag = "-isystem";
    Line.IncludeDirs.push_back(Folder);
    if (Flag != "-isystem")
      Line.ProjectDirs.push_back(Folder);
    Line.Flags.push_back((Flag + Folder).str());
  }

  /// Extensions name PyTorch's folders with `-I`, but it is a library to them.
  static bool isPyTorch(StringRef Folder) {
    Folder.consume_back("/torch/csrc/api/include");
    return Folder.ends_with("/include") &&
           sys::fs::exists(Folder + "/ATen/ATen.h");
  }

  /// Reads `arch=compute_80,code=[sm_80,sm_86]`. The virtual architecture is
  /// the one that sets `__CUDA_ARCH__`.
  Error addGeneratedCode(StringRef Value) {
    const size_t At = Value.find("arch=");
    if (At == StringRef::npos)
      return createStringError("'-gencode " + Value + "' names no 'arch='");
    addArchs(Value.substr(At).split('=').second.split(',').first,
             Line.ArchNames);
    return Error::success();
  }

  static void addArchs(StringRef List, std::vector<std::string> &To) {
    for (const StringRef Name : split(List, ','))
      To.push_back(Name.trim("\"'[]\\ ").str());
  }

  Error apply(const Option &O, const std::string &Value) {
    const auto AsPath = [&] { return resolvePath(Line.Directory, Value); };
    switch (O.Does) {
    case Effect::HostOptions:
      append_range(HostWords, splitWords(Value));
      break;
    case Effect::OptionsFile:
      return readFile(Value, /*IsNvcc=*/true);
    case Effect::GenerateCode:
      return addGeneratedCode(Value);
    case Effect::Skip:
      break;
    case Effect::Keep:
      Line.Flags.push_back(O.Name.str());
      break;
    case Effect::KeepPath:
      Line.Flags.push_back(O.Name.str() +
                           (O.Name.starts_with("--") ? "=" : "") + AsPath());
      break;
    case Effect::Define:
    case Effect::Undefine:
      if (!Value.empty())
        Line.Flags.push_back((O.Does == Effect::Define ? "-D" : "-U") + Value);
      Line.PerThreadStream |=
          O.Does == Effect::Define &&
          Value.starts_with("CUDA_API_PER_THREAD_DEFAULT_STREAM");
      break;
    case Effect::IncludeDir:
      addFolder(O.Name == "-iquote" ? O.Name : "-I", Value);
      break;
    case Effect::SystemIncludeDir:
      addFolder("-isystem", Value);
      break;
    case Effect::ForcedInclude:
      // One that is not in the working folder is on the include path.
      Line.ForcedIncludes.push_back(sys::fs::exists(AsPath()) ? AsPath()
                                                              : Value);
      break;
    case Effect::Standard:
      Line.Standard = Value;
      break;
    case Effect::Language:
      Language = Value;
      break;
    case Effect::HostCompiler:
      Line.HostCompiler = unquoted(Value);
      break;
    case Effect::CudaPath:
      Line.CudaPath = AsPath();
      break;
    case Effect::Architecture:
      // nvcc keeps only the last `-arch`; Clang's options add up.
      if (O.Name == "-arch" || O.Name == "--gpu-architecture")
        erase(Line.ArchNames, std::exchange(LastArch, Value));
      addArchs(Value, Line.ArchNames);
      break;
    case Effect::Code:
      addArchs(Value, Codes);
      break;
    case Effect::Relocatable:
      Line.Relocatable = Value != "false";
      break;
    case Effect::RelaxedConstexpr:
      Line.RelaxedConstexpr = true;
      break;
    case Effect::ExtendedLambda:
      Line.ExtendedLambda = true;
      break;
    case Effect::DefaultStream:
      Line.PerThreadStream = Value == "per-thread";
      break;
    case Effect::OpenMp:
      // The macro alone: with the pragmas ignored, loops stay plain loops.
      Line.Flags.emplace_back("-D_OPENMP=201511");
      break;
    }
    return Error::success();
  }

  CommandLine &Line;
  std::string Language, LastArch;
  std::vector<std::string> Codes, OpenFiles;

public:
  /// What `-Xcompiler` forwards. An option and its value may come separately.
  std::vector<std::string> HostWords;
};

bool precedesCompiler(StringRef Word) {
  const bool IsAssignment = Word.contains('=') && !Word.starts_with("-");
  return IsAssignment || is_contained(Launchers, sys::path::stem(Word));
}

std::vector<unsigned> allArchs(ToolkitVersion Toolkit) {
  if (Toolkit.Major >= 13)
    return {Cuda13Archs.begin(), Cuda13Archs.end()};
  std::vector<unsigned> All(Cuda12Archs.begin(), Cuda12Archs.end());
  if (Toolkit >= ToolkitVersion{12, 8})
    append_range(All, Cuda128Additions);
  return All;
}

std::optional<TargetArch> parseTarget(StringRef Name) {
  TargetArch Result;
  if (!(Name.consume_front("sm_") || Name.consume_front("compute_") ||
        Name.consume_front("lto_")) ||
      Name.consumeInteger(10, Result.Gpu.Number) ||
      !(Name.empty() || Name == "a" || Name == "f"))
    return std::nullopt;
  Result.Suffix = Name.empty() ? '\0' : Name.front();
  return Result;
}

} // namespace

std::vector<std::string> splitWords(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  Text.consume_front("\xEF\xBB\xBF");
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

Expected<CommandLine>
readCommandLine(const clang::tooling::CompileCommand &Command) {
  CommandLine Line;
  SmallString<256> Here;
  if (const std::error_code Failure = sys::fs::current_path(Here))
    return errorCodeToError(Failure);
  Line.Directory = resolvePath(Here, Command.Directory);
  Line.File = resolvePath(Line.Directory, Command.Filename);

  ArrayRef<std::string> Words =
      ArrayRef(Command.CommandLine).drop_while(precedesCompiler);
  if (!Words.empty() && !Words.front().starts_with("-"))
    Line.Compiler = Words.consume_front();
  const bool IsNvcc = sys::path::filename(Line.Compiler).contains("nvcc");

  Reader Options(Line);
  if (Error E = Options.read(Words, IsNvcc))
    return E;
  if (Error E = Options.read(std::exchange(Options.HostWords, {}), false))
    return E;
  Options.finish(IsNvcc);
  return Line;
}

Expected<std::vector<TargetArch>> targetsOf(ArrayRef<std::string> ArchNames,
                                            ToolkitVersion Toolkit) {
  std::map<Arch, char> Suffixes;
  for (const std::string &Name : ArchNames) {
    if (Name == "all" || Name == "all-major") {
      const std::vector<unsigned> All = allArchs(Toolkit);
      for (const unsigned Number : All)
        if (Name == "all" || Number % 10 == 0 || Number == All.front())
          Suffixes.try_emplace({Number});
    } else if (const std::optional<TargetArch> Named = parseTarget(Name)) {
      char &Suffix = Suffixes[Named->Gpu];
      Suffix = Named->Suffix && Suffix != 'a' ? Named->Suffix : Suffix;
    } else if (Name != "native") {
      return createStringError("unknown GPU architecture '" + Name +
                               "'; expected a name such as sm_80");
    }
  }
  // `native` counts as the default: results must not depend on this machine.
  if (Suffixes.empty())
    Suffixes.try_emplace(defaultArch(Toolkit));
  std::vector<TargetArch> Targets;
  Targets.reserve(Suffixes.size());
  for (const auto &[Gpu, Suffix] : Suffixes)
    Targets.push_back({Gpu, Suffix});
  return Targets;
}

} // namespace cudatidy
