#include "frontend/command/Toolkit.h"

#include "frontend/Folders.h"
#include "frontend/Paths.h"
#include "frontend/command/Python.h"

#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#include <dlfcn.h>

using namespace llvm;

namespace cudatidy {
namespace {

std::string environment(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

/// Where \p Program is, as a command run in \p Directory would find it.
std::string locate(StringRef Program, StringRef Directory) {
  if (Program.contains('/'))
    return resolvePath(Directory, Program);
  const ErrorOr<std::string> Found =
      Program.empty() ? std::string() : sys::findProgramByName(Program);
  return Found ? *Found : "";
}

/// Whether \p Folder is named like `cu13`.
bool isOfWholeToolkit(StringRef Folder) {
  StringRef Name = sys::path::filename(Folder);
  return Name.consume_front("cu") && all_of(Name, isDigit);
}

/// If \p Folder is `nvidia/NAME/include`, the folders of NVIDIA's other wheels.
/// Those of CUDA 12 have one each. Since CUDA 13 the toolkit's share `cu13`,
/// and only such libraries as cuDNN and NCCL stand apart.
std::vector<std::string> wheelsBeside(StringRef Folder) {
  const StringRef Own = sys::path::parent_path(Folder);
  const StringRef Vendor = sys::path::parent_path(Own);
  std::vector<std::string> Others;
  if (sys::path::filename(Vendor) != "nvidia")
    return Others;
  for (const std::string &Wheel : listFolder(Vendor)) {
    const bool IsOfOtherVersion =
        isOfWholeToolkit(Wheel) ||
        (isOfWholeToolkit(Own) &&
         sys::path::filename(Wheel).starts_with("cuda_"));
    if (Wheel != Own && !IsOfOtherVersion &&
        sys::fs::is_directory(Wheel + "/include"))
      Others.push_back(Wheel + "/include");
  }
  return Others;
}

/// The runtime's headers in \p Folder, which may lack the compiler's.
std::optional<Toolkit> runtimeIn(const Twine &Folder) {
  const auto Header = MemoryBuffer::getFile(Folder + "/cuda_runtime_api.h");
  if (!Header)
    return std::nullopt;
  StringRef Text =
      (*Header)->getBuffer().split("#define CUDART_VERSION").second.ltrim();
  unsigned Number = 0;
  if (Text.consumeInteger(10, Number))
    return std::nullopt;
  const std::string Real = realPath(Folder);
  return Toolkit{Real, {Number / 1000, Number % 1000 / 10}, wheelsBeside(Real)};
}

std::optional<Toolkit> toolkitInFolder(const Twine &Folder) {
  std::optional<Toolkit> Found = runtimeIn(Folder);
  return Found && Found->has("crt/host_defines.h") ? Found : std::nullopt;
}

std::optional<Toolkit> toolkitUnder(StringRef Root) {
  if (Root.empty())
    return std::nullopt;
  const std::string Processor =
      Triple(sys::getProcessTriple()).getArchName().str();
  for (const std::string &Layout :
       {std::string("/include"), "/targets/" + Processor + "-linux/include",
        std::string("/targets/sbsa-linux/include"), std::string()})
    if (std::optional<Toolkit> Found = toolkitInFolder(Root + Layout))
      return Found;
  return std::nullopt;
}

std::vector<std::string> candidateRoots(const CommandLine &Line) {
  std::vector<std::string> Roots = {Line.CudaPath};
  const auto AddNvcc = [&](StringRef Name) {
    const std::string Path = locate(Name, Line.Directory);
    Roots.push_back(prefixOf(realPath(Path)));
    Roots.push_back(prefixOf(Path));
  };
  // A bare `nvcc` names no toolkit, so the environment comes before it.
  if (Line.Driver == CompilerKind::Nvcc &&
      Line.Compiler.find('/') != StringRef::npos)
    AddNvcc(Line.Compiler);
  append_range(Roots, Line.IncludeDirs);
  if (environment("CUDA_TIDY_IGNORE_INSTALLED_CUDA").empty()) {
    Roots.push_back(environment("CUDA_HOME"));
    Roots.push_back(environment("CUDA_PATH"));
    AddNvcc("nvcc");
    Roots.insert(Roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr",
                               environment("CONDA_PREFIX")});
  }
  append_values(Roots, ownPrefix(), ownPrefix() + "/cuda");
  return Roots;
}

/// The Python environments in which NVIDIA's wheels are looked for.
std::vector<std::string> candidateEnvironments(const CommandLine &Line) {
  if (!environment("CUDA_TIDY_IGNORE_INSTALLED_CUDA").empty())
    return {ownPrefix()};
  const std::string Start =
      realPath(Line.Directory.empty() ? "." : Line.Directory);
  StringRef Project = Start;
  while (sys::path::has_parent_path(Project) &&
         !sys::fs::exists(Project + "/.venv") &&
         !sys::fs::exists(Project + "/venv"))
    Project = sys::path::parent_path(Project);
  return pythonPrefixes(Project.str());
}

/// The first toolkit that NVIDIA's wheels make up in one of \p Prefixes. If
/// there is none, the error is \p Absent, or names the wheels that are missing.
Expected<Toolkit> toolkitOfWheels(ArrayRef<std::string> Prefixes,
                                  const Twine &Absent) {
  std::optional<Toolkit> Partial;
  for (const std::string &Prefix : Prefixes)
    for (const std::string &Packages : sitePackages(Prefix))
      for (const std::string &Wheel : listFolder(Packages + "/nvidia")) {
        if (std::optional<Toolkit> Found = toolkitInFolder(Wheel + "/include"))
          return *Found;
        if (!Partial)
          Partial = runtimeIn(Wheel + "/include");
      }
  if (!Partial)
    return createStringError(Absent);
  const auto [Major, Minor] = Partial->Version;
  return createStringError(formatv(
      "the CUDA headers in '{0}' lack those of the compiler; add them with "
      "\"pip install 'nvidia-cuda-{1}=={2}.{3}.*' "
      "'nvidia-cuda-{4}=={2}.{3}.*'\"",
      Partial->IncludeDir, Major > 12 ? "crt" : "nvcc-cu" + utostr(Major),
      Major, Minor, Major > 12 ? "cccl" : "cccl-cu" + utostr(Major)));
}

} // namespace

bool Toolkit::has(StringRef Header) const {
  return any_of(includeDirs(), [&](StringRef Folder) {
    return sys::fs::exists(Folder + "/" + Header);
  });
}

std::vector<std::string> Toolkit::includeDirs() const {
  std::vector<std::string> All = {IncludeDir, IncludeDir + "/cccl"};
  append_range(All, OtherWheels);
  return All;
}

std::string ownPrefix() {
  return prefixOf(sys::fs::getMainExecutable(nullptr, nullptr));
}

Expected<Toolkit> findToolkit(StringRef CudaPath, const CommandLine &Line) {
  if (!CudaPath.empty()) {
    if (std::optional<Toolkit> Found = toolkitUnder(CudaPath))
      return *Found;
    return toolkitOfWheels({CudaPath.str()},
                           "--cuda-path: no CUDA headers under '" + CudaPath +
                               "'; expected include/cuda_runtime_api.h and "
                               "include/crt/host_defines.h");
  }
  for (const std::string &Root : candidateRoots(Line))
    if (std::optional<Toolkit> Found = toolkitUnder(Root))
      return *Found;
  return toolkitOfWheels(
      candidateEnvironments(Line),
      "cannot find the CUDA headers; name a toolkit with --cuda-path or "
      "CUDA_HOME, or install just the headers with 'pip install "
      "nvidia-cuda-runtime nvidia-cuda-crt nvidia-cuda-cccl', or with "
      "'micromamba create -p <folder> -c conda-forge cuda-cudart-dev cuda-crt "
      "cuda-cccl libcublas-dev libcurand-dev' and --cuda-path=<folder>");
}

Expected<std::string> findResourceDir() {
  const std::string Versioned = "/clang/" CLANG_VERSION_MAJOR_STRING;
  std::vector<std::string> Libraries = {ownPrefix() + "/lib/cuda-tidy",
                                        ownPrefix() + "/lib"};
  if (Dl_info Info;
      dladdr(reinterpret_cast<void *>(&clang::getClangFullVersion), &Info) !=
      0) {
    Libraries.push_back(sys::path::parent_path(Info.dli_fname).str());
    Libraries.push_back(sys::path::parent_path(realPath(Info.dli_fname)).str());
  }
  Libraries.insert(Libraries.end(),
                   {"/usr/lib/llvm-" CLANG_VERSION_MAJOR_STRING "/lib",
                    "/usr/lib", "/usr/lib64"});
  for (const std::string &Folder : Libraries)
    if (sys::fs::exists(Folder + Versioned + "/include/stddef.h"))
      return realPath(Folder + Versioned);
  return createStringError(
      "cannot find Clang's built-in headers (lib" + Versioned +
      "/include); install Debian's libclang-common-" CLANG_VERSION_MAJOR_STRING
      "-dev or conda-forge's clang-" CLANG_VERSION_MAJOR_STRING);
}

std::string findGccInstallation(const CommandLine &Line) {
  const StringRef Default =
      Line.Driver == CompilerKind::Other ? StringRef(Line.Compiler) : "g++";
  std::string Compiler = locate(
      Line.HostCompiler.empty() ? Default : Line.HostCompiler, Line.Directory);
  if (sys::fs::is_directory(Compiler))
    Compiler += "/g++";
  // /usr/bin/c++ leads to a name such as x86_64-linux-gnu-g++-12.
  Compiler = realPath(Compiler);
  const StringRef Name = sys::path::filename(Compiler);
  if (Name.contains("clang") || Name.contains("nvcc") || Name.empty())
    return "";
  const StringRef Version = Name.rsplit('-').second;
  const bool NamesVersion = !Version.empty() && isDigit(Version.front());
  const std::string Prefix = prefixOf(Compiler);
  if (!NamesVersion && Prefix == "/usr")
    return "";
  for (const std::string &System : listFolder(Prefix + "/lib/gcc"))
    for (const std::string &Folder : listFolder(System))
      if ((!NamesVersion || sys::path::filename(Folder).starts_with(Version)) &&
          Triple(sys::path::filename(System)).getArch() ==
              Triple(sys::getProcessTriple()).getArch() &&
          sys::fs::exists(Folder + "/crtbegin.o"))
        return Folder;
  return "";
}

} // namespace cudatidy
