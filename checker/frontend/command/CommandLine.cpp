#include "frontend/command/CommandLine.h"

#include "frontend/Paths.h"
#include "frontend/SourceFiles.h"
#include "frontend/command/Options.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace cudatidy {
namespace {

constexpr auto CxxExtensions =
    std::to_array<StringRef>({".cc", ".cpp", ".cxx", ".c++", ".cp", ".C"});
/// Any other value of `-x` is Intel's name for an instruction set.
constexpr auto Languages = std::to_array<StringRef>(
    {"none", "cu", "cuda", "c", "c++", "c-header", "c++-header", "hip"});

/// Files that each name the next one twice would never end.
constexpr size_t MostOptionsFiles = 256;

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

/// What may stand around a name in a list of architectures.
constexpr StringLiteral ListMarks = "\"'[]\\ ";

std::vector<std::string> namesIn(StringRef List) {
  std::vector<std::string> Names;
  for (const StringRef Name : split(List, ','))
    if (!Name.trim(ListMarks).empty())
      Names.emplace_back(Name.trim(ListMarks));
  return Names;
}

bool runsNvcc(CompilerKind Driver) {
  return Driver == CompilerKind::Nvcc || Driver == CompilerKind::NvccWrapper;
}

class Reader {
public:
  explicit Reader(CommandLine &Line)
      : Line(Line), CxxIsCuda(Line.Driver == CompilerKind::NvccWrapper) {}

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
      // A wrapper's `-Xcompiler` is nvcc's, though its `-D` is GCC's.
      for (const std::string &Value :
           valuesOf(O, IsNvcc || O.Does == Effect::HostOptions))
        if (Error E = apply(O, Value))
          return E;
    }
    return Error::success();
  }

  /// Settles what depends on more than one option.
  void finish() {
    const bool ByExtension = Language.empty() || Language == "none";
    Line.IsCuda = ByExtension ? isCudaByExtension()
                              : StringRef(Language).starts_with("cu");
    Line.IsC = ByExtension ? sys::path::extension(Line.File) == ".c" &&
                                 !StringRef(Line.Compiler).contains("++")
                           : Language == "c";
    if (!Main.Virtual.empty())
      Line.Archs.push_back(Main);
    else
      addArchs(join(Main.Codes, ","));
    const bool IsNvhpc = Line.Driver == CompilerKind::Nvhpc;
    if (Line.Archs.empty())
      addArchs(IsNvhpc ? "native" : FallbackArch);
    Line.Relocatable = Relocatable.value_or(IsNvhpc);
    if (!runsNvcc(Line.Driver))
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

  [[nodiscard]] bool isCudaByExtension() const {
    const StringRef Extension = sys::path::extension(Line.File);
    return Extension == ".cu" || Extension == ".cuh" ||
           (CxxIsCuda && is_contained(CxxExtensions, Extension));
  }

  /// Reads `arch=compute_80,code=[sm_80,sm_86]`, in either order.
  Error addGeneratedCode(StringRef Value) {
    ArchRequest Request;
    for (const std::string &Item : namesIn(Value)) {
      StringRef Name = Item;
      if (Name.consume_front("arch="))
        Request.Virtual = Name.trim(ListMarks);
      else if (Name.consume_front("code="); !Name.trim(ListMarks).empty())
        Request.Codes.emplace_back(Name.trim(ListMarks));
    }
    if (Request.Virtual.empty())
      return createStringError("'-gencode " + Value + "' names no 'arch='");
    Line.Archs.push_back(std::move(Request));
    return Error::success();
  }

  void addArchs(StringRef List) {
    for (std::string &Name : namesIn(List))
      Line.Archs.push_back({std::move(Name)});
  }

  void setArchitecture(StringRef Name, StringRef Value) {
    // nvcc keeps only its last `-arch`; Clang's options add up. Apple's `-arch`
    // names a processor.
    if (Name != "-arch" && Name != "--gpu-architecture")
      addArchs(Value);
    else if (!is_contained<StringRef>({"arm64", "x86_64"}, Value))
      Main.Virtual = Value.trim(ListMarks);
  }

  /// Reads nvc++'s `-gpu=cc80,nordc`.
  void addGpuOptions(StringRef List) {
    for (StringRef Item : split(List, ',')) {
      if (Item == "rdc" || Item == "nordc")
        Relocatable = Item == "rdc";
      else if (Item.consume_front("cc") || Item.consume_front("sm_"))
        addArchs(Item.starts_with("all") || Item == "native"
                     ? Item.str()
                     : "sm_" + Item.str());
    }
  }

  Error apply(const Option &O, const std::string &Value) {
    const auto AsPath = [&] { return resolvePath(Line.Directory, Value); };
    switch (O.Does) {
    case Effect::HostOptions:
      append_range(HostWords, map_range(splitWords(Value), withoutSlash));
      break;
    case Effect::PreprocessorOptions:
      return read(splitList(Value), /*IsNvcc=*/false);
    case Effect::Rewrite:
      return read(splitWords(Value), /*IsNvcc=*/false);
    case Effect::Optimize:
      Line.Optimizes = !O.Name.ends_with("0") && Value != "0";
      break;
    case Effect::Machine:
      if (suitsThisMachine(O.Name))
        Line.Flags.push_back(O.Name.str());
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
      Line.Standard = Value.empty() ? O.Name.ltrim('-').str() : Value;
      break;
    case Effect::Language:
      if (is_contained(Languages, Value))
        Language = Value;
      break;
    case Effect::HostCompiler:
      Line.HostCompiler = unquoted(Value);
      break;
    case Effect::CudaPath:
      Line.CudaPath = AsPath();
      break;
    case Effect::Architecture:
      setArchitecture(O.Name, Value);
      break;
    case Effect::FallbackArchitecture:
      FallbackArch = Value;
      break;
    case Effect::Code:
      append_range(Main.Codes, namesIn(Value));
      break;
    case Effect::GpuOptions:
      addGpuOptions(Value);
      break;
    case Effect::CudaMode:
      // nvcc's own `-cuda` names a phase. Others that take it are nvc++ under
      // another name, such as mpicxx.
      if (!runsNvcc(Line.Driver)) {
        CxxIsCuda = true;
        Line.Driver = CompilerKind::Nvhpc;
      }
      break;
    case Effect::HostOnly:
      CxxIsCuda = false;
      break;
    case Effect::DeviceOnly:
      Line.DeviceOnly = true;
      break;
    case Effect::Relocatable:
      Relocatable = Value != "false";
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
    }
    return Error::success();
  }

  CommandLine &Line;
  bool CxxIsCuda;
  std::optional<bool> Relocatable;
  std::string Language;
  /// `--fallback-arch` is this program's own, for flags that it infers.
  std::string FallbackArch;
  ArchRequest Main; ///< `-arch` and `-code`.
  std::vector<std::string> OpenFiles;

public:
  /// What `-Xcompiler` forwards. An option and its value may come separately.
  std::vector<std::string> HostWords;
};

/// The value of the variable \p Name for a compiler that \p Prefix starts.
std::string variable(StringRef Name, ArrayRef<std::string> Prefix) {
  for (const StringRef Word : reverse(Prefix))
    if (Word.split('=').first == Name)
      return Word.split('=').second.str();
  return sys::Process::GetEnv(Name).value_or("");
}

/// \p Words with what nvcc takes from its environment.
std::vector<std::string> withEnvironment(ArrayRef<std::string> Words,
                                         ArrayRef<std::string> Prefix,
                                         CommandLine &Line) {
  std::vector<std::string> All;
  if (const std::string Host = variable("NVCC_CCBIN", Prefix); !Host.empty())
    All.push_back("-ccbin=" + Host);
  append_range(All, splitWords(variable("NVCC_PREPEND_FLAGS", Prefix)));
  const std::vector<std::string> After =
      splitWords(variable("NVCC_APPEND_FLAGS", Prefix));
  Line.FromEnvironment = All;
  Line.FromEnvironment.emplace_back("--");
  append_range(Line.FromEnvironment, After);
  append_range(All, concat<const std::string>(Words, After));
  return All;
}

CompilerKind driverOf(StringRef Compiler, ArrayRef<std::string> Words) {
  const CompilerKind Named = kindOfCompiler(Compiler);
  // Kokkos hands what bears this mark to its wrapper, through a launcher that
  // CMake leaves out of the database.
  const bool Redirected = is_contained(Words, "-DKOKKOS_DEPENDENCE") &&
                          any_of(Words, [](StringRef Word) {
                            return Word.starts_with("-arch=sm_");
                          });
  return Named == CompilerKind::Other && Redirected ? CompilerKind::NvccWrapper
                                                    : Named;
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

  const ArrayRef<std::string> Prefix =
      ArrayRef(Command.CommandLine).take_while(precedesCompiler);
  ArrayRef<std::string> Words =
      ArrayRef(Command.CommandLine).drop_front(Prefix.size());
  if (!Words.empty() && !Words.front().starts_with("-"))
    Line.Compiler = Words.consume_front();
  Line.Driver = driverOf(Line.Compiler, Words);

  Reader Options(Line);
  if (Error E = Options.read(runsNvcc(Line.Driver)
                                 ? withEnvironment(Words, Prefix, Line)
                                 : Words.vec(),
                             /*IsNvcc=*/Line.Driver == CompilerKind::Nvcc))
    return E;
  if (Error E = Options.read(std::exchange(Options.HostWords, {}), false))
    return E;
  Options.finish();
  return Line;
}

} // namespace cudatidy
