#include "driver/project/PyTorch.h"

#include "frontend/SourceFiles.h"
#include "frontend/command/Python.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cudatidy {
namespace {

using Paths = std::vector<std::string>;

std::optional<std::string> firstWith(const Paths &Folders, StringRef Header) {
  for (const std::string &Folder : Folders)
    if (sys::fs::exists(Folder + "/" + Header))
      return Folder;
  return std::nullopt;
}

bool setupTakesBack(StringRef Setup, StringRef Macro) {
  return !Setup.contains("-D" + Macro.str()) &&
         (Setup.contains(Macro) || Setup.contains("COMMON_NVCC_FLAGS"));
}

bool cmakeTakesBack(StringRef Script, StringRef Macro) {
  return Script.contains("-U" + Macro.str()) ||
         any_of(drop_begin(split(Script, "REMOVE_ITEM")), [&](StringRef Rest) {
           return Rest.split(')').first.contains(Macro);
         });
}

} // namespace

bool isPyTorchHeader(StringRef Name) {
  return is_contained<StringRef>({"torch", "ATen", "c10", "THC"},
                                 Name.split('/').first);
}

std::vector<std::string> halfFloatFlags(ArrayRef<std::string> Files) {
  std::string Setup, CMake;
  for (const StringRef Path : Files)
    if (Path.ends_with("/setup.py"))
      Setup += sourceText(Path);
    else if (Path.ends_with(".cmake") || Path.ends_with("/CMakeLists.txt"))
      CMake += sourceText(Path);
  std::vector<std::string> Flags;
  for (const StringRef Macro :
       {"__CUDA_NO_HALF_OPERATORS__", "__CUDA_NO_HALF_CONVERSIONS__",
        "__CUDA_NO_HALF2_OPERATORS__", "__CUDA_NO_BFLOAT16_CONVERSIONS__"})
    if (!setupTakesBack(Setup, Macro) && !cmakeTakesBack(CMake, Macro))
      Flags.push_back("-D" + Macro.str());
  return Flags;
}

std::optional<PyTorch> findPyTorch(const std::string &Project) {
  Paths Prefixes = pythonPrefixes(Project);
  if (const std::string Named = sys::Process::GetEnv("LIBTORCH").value_or("");
      !Named.empty())
    Prefixes.insert(Prefixes.begin(), Named);
  Paths Includes, PythonIncludes;
  for (const std::string &Prefix : Prefixes) {
    for (const std::string &Packages : sitePackages(Prefix))
      Includes.push_back(Packages + "/torch/include");
    Includes.push_back(Prefix + "/include");
    append_range(PythonIncludes, pythonsIn(Prefix + "/include"));
  }
  const std::optional<std::string> Folder = firstWith(Includes, "ATen/ATen.h");
  if (!Folder)
    return std::nullopt;

  PyTorch Result = {*Folder,
                    {"--expt-relaxed-constexpr", "--extended-lambda",
                     // Without it the stable interface has no streams.
                     "-DUSE_CUDA", "-DTORCH_EXTENSION_NAME=extension",
                     "-DTORCH_API_INCLUDE_EXTENSION_H"}};
  // These come after the system's, since one may be a whole prefix's.
  for (const std::optional<std::string> &Next :
       {Folder, std::optional(*Folder + "/torch/csrc/api/include"),
        firstWith(PythonIncludes, "Python.h"),
        firstWith(Includes, "pybind11/pybind11.h")})
    if (Next && *Next != "/usr/include")
      Result.Flags.push_back("-idirafter" + *Next);
  if (StringRef(sourceText(*Folder + "/ATen/ATen.h")).contains("202002L"))
    Result.Flags.emplace_back("-std=c++20");
  return Result;
}

} // namespace cudatidy
