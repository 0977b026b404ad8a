#include "frontend/command/Toolkit.h"

#include "frontend/Paths.h"

#include "clang/Basic/Version.h"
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

/// The folder above the `bin` that holds \p Program.
std::string prefixOf(StringRef Program) {
  return sys::path::parent_path(sys::path::parent_path(Program)).str();
}

std::optional<Toolkit> toolkitInFolder(const Twine &Folder) {
  const auto Header = MemoryBuffer::getFile(Folder + "/cuda_runtime_api.h");
  if (!Header || !sys::fs::exists(Folder + "/crt/host_defines.h"))
    return std::nullopt;
  StringRef Text =
      (*Header)->getBuffer().split("#define CUDART_VERSION").second.ltrim();
  unsigned Number = 0;
  if (Text.consumeInteger(10, Number))
    return std::nullopt;
  return Toolkit{realPath(Folder), {Number / 1000, Number % 1000 / 10}};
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

std::vector<std::string> subfolders(const Twine &Folder) {
  std::vector<std::string> Found;
  std::error_code Failure;
  for (sys::fs::directory_iterator It(Folder, Failure), End;
       It != End && !Failure; It.increment(Failure))
    Found.push_back(It->path());
  sort(Found);
  return Found;
}

} // namespace

std::string ownPrefix() {
  return prefixOf(sys::fs::getMainExecutable(nullptr, nullptr));
}

Expected<Toolkit> findToolkit(StringRef CudaPath, const CommandLine &Line) {
  if (!CudaPath.empty()) {
    if (std::optional<Toolkit> Found = toolkitUnder(CudaPath))
      return *Found;
    return createStringError("--cuda-path: no CUDA headers under '" + CudaPath +
                             "'; expected include/cuda_runtime_api.h and "
                             "include/crt/host_defines.h");
  }
  for (const std::string &Root : candidateRoots(Line))
    if (std::optional<Toolkit> Found = toolkitUnder(Root))
      return *Found;
  return createStringError(
      "cannot find the CUDA headers; name a toolkit with --cuda-path or "
      "CUDA_HOME, or install just the headers with 'micromamba create -p "
      "<folder> -c conda-forge cuda-cudart-dev cuda-crt cuda-cccl "
      "libcublas-dev libcurand-dev' and pass --cuda-path=<folder>");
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
  for (const std::string &System : subfolders(Prefix + "/lib/gcc"))
    for (const std::string &Folder : subfolders(System))
      if ((!NamesVersion || sys::path::filename(Folder).starts_with(Version)) &&
          Triple(sys::path::filename(System)).getArch() ==
              Triple(sys::getProcessTriple()).getArch() &&
          sys::fs::exists(Folder + "/crtbegin.o"))
        return Folder;
  return "";
}

} // namespace cudatidy
