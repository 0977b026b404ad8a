#include "driver/project/Inference.h"

#include "driver/project/Database.h"
#include "findings/Wording.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// Where distributions put libraries that need an include flag.
constexpr std::array LibraryFolders = {"/usr/include/opencv4",
                                       "/usr/include/eigen3"};

bool isToolkitHeader(const Toolkit &Cuda, StringRef Name) {
  return !Cuda.IncludeDir.empty() && Cuda.IncludeDir != "/usr/include" &&
         Cuda.has(Name);
}

bool isSystemHeader(StringRef Written) {
  const StringRef Name = Written.drop_front();
  // The C++ library's headers have no extension.
  if (!sys::path::has_extension(Name) && !Name.contains('/'))
    return true;
  if (Written.front() != '<')
    return false;
  return is_contained<StringRef>(
             {"stddef.h", "float.h", "stdarg.h", "stdbool.h"}, Name) ||
         any_of(
             std::array{"/usr/include/", "/usr/include/x86_64-linux-gnu/",
                        "/usr/include/aarch64-linux-gnu/"},
             [&](StringRef Folder) { return sys::fs::exists(Folder + Name); });
}

/// \p Folders, each before the first whose copy of a header it is to hide.
std::vector<std::string>
inSearchOrder(ArrayRef<std::string> Folders,
              const std::map<std::string, std::set<std::string>> &Rivals) {
  std::vector<std::string> Ordered;
  for (const std::string &Folder : Folders)
    Ordered.insert(find_if(Ordered,
                           [&](const std::string &Earlier) {
                             return Rivals.at(Folder).contains(Earlier) &&
                                    !Rivals.at(Earlier).contains(Folder);
                           }),
                   Folder);
  return Ordered;
}

} // namespace

void Inferred::merge(const Inferred &Other) {
  set_union(IncludeFolders, Other.IncludeFolders);
  set_union(Ambiguous, Other.Ambiguous);
  set_union(Macros, Other.Macros);
  set_union(FlagFiles, Other.FlagFiles);
  PyTorch = std::max(PyTorch, Other.PyTorch);
}

std::vector<std::string> Inferred::notices() const {
  std::vector<std::string> Notices;
  if (!FlagFiles.empty())
    Notices.push_back("using " + listedPaths(to_vector(FlagFiles)));
  SmallVector<std::string> Folders;
  for (const std::string &Folder : IncludeFolders)
    Folders.push_back(Folder == realPath(".") ? "." : Folder);
  if (!Folders.empty())
    Notices.push_back("inferred " + counted(Folders.size(), "include folder") +
                      ": " + listedPaths(Folders));
  if (!Macros.empty())
    Notices.push_back("defined " + join(Macros, ", ") +
                      ", without which CUDA's headers are left out");
  if (!PyTorch.empty())
    Notices.push_back("using PyTorch's headers in " + displayPath(PyTorch));
  return Notices;
}

std::string includeFlag(const std::string &Folder) {
  const bool Hides = any_of(
      std::array{"assert.h", "math.h", "memory.h", "pthread.h", "stdint.h",
                 "string.h", "time.h", "unistd.h", "features.h", "limits.h"},
      [&](StringRef Name) { return sys::fs::exists(Folder + "/" + Name); });
  // nvcc would split the value of -I at commas.
  return (Hides ? "-iquote" : "--include-directory=") + Folder;
}

bool FlagInference::isInstalled(StringRef Written) {
  if (!Cuda)
    Cuda = expectedToOptional(findToolkit(CudaPath, {})).value_or(Toolkit());
  if (!Installed.contains(Written))
    Installed[Written] =
        isToolkitHeader(*Cuda, Written.drop_front()) || isSystemHeader(Written);
  return Installed.lookup(Written);
}

const PyTorch &FlagInference::torch() {
  if (!Torch) {
    Torch = findPyTorch(Tree.root()).value_or(PyTorch());
    append_range(Torch->Flags, halfFloatFlags(files()));
  }
  return *Torch;
}

std::set<std::string> FlagInference::switchesIn(const StringSet<> &Paths) {
  std::set<std::string> Names;
  for (const StringRef Path : Paths.keys())
    for (const StringRef Name : Scanner.outlineOf(Path).CudaSwitches)
      Names.emplace(Name);
  for (const StringRef Path : Paths.keys())
    for (const StringRef Name : Scanner.outlineOf(Path).Macros)
      Names.erase(Name.str());
  return Names;
}

struct FlagInference::Needs {
  ArrayRef<std::string> Given;
  std::vector<std::string> Folders;
  /// For each of them, the folders whose copy of a header it must come before.
  std::map<std::string, std::set<std::string>> Rivals;
  std::set<std::string> Flags;
  bool UsesTorch = false;
};

StringRef FlagInference::resolve(StringRef Written, StringRef From,
                                 Needs &Unit) {
  const StringRef Name = Written.drop_front();
  if (const StringRef File = Scanner.search(Unit.Given, Name); !File.empty())
    return File;
  Unit.UsesTorch |= isPyTorchHeader(Name);
  if (isPyTorchHeader(Name) || isInstalled(Written))
    return Scanner.search(Unit.Folders, Name);
  const HeaderSearch::Choice &Chosen = Search.find(Name, From);
  if (Chosen.Folder.empty()) {
    for (const StringRef Library : LibraryFolders)
      if (!Scanner.lookUp(Library, Name).empty())
        Unit.Flags.insert("-isystem" + Library.str());
    return Scanner.search(Unit.Folders, Name);
  }
  if (!is_contained(Unit.Folders, Chosen.Folder))
    Unit.Folders.push_back(Chosen.Folder);
  Unit.Rivals[Chosen.Folder].insert(Chosen.Rivals.begin(), Chosen.Rivals.end());
  return Scanner.lookUp(Chosen.Folder, Name);
}

std::vector<std::string> FlagInference::flagsFor(const std::string &File,
                                                 ArrayRef<std::string> Given,
                                                 Inferred &Found) {
  Needs Unit = {Given};
  const StringSet<> Reached =
      Scanner.reach(File, [&](StringRef Written, StringRef From) {
        return resolve(Written, From, Unit);
      });
  // Whether the build allows these is not known, so nothing is to rest on it.
  std::vector<std::string> Flags = {"--fallback-arch=native",
                                    "--expt-relaxed-constexpr",
                                    "--extended-lambda"};
  for (const std::string &Folder : inSearchOrder(Unit.Folders, Unit.Rivals)) {
    Flags.push_back(includeFlag(Folder));
    Found.IncludeFolders.insert(Folder);
    set_union(Found.Ambiguous, Unit.Rivals[Folder]);
  }
  for (const StringRef Path : Reached.keys())
    for (const StringRef Flag : Scanner.outlineOf(Path).NeededFlags)
      Unit.Flags.emplace(Flag);
  if (Build.asksForCxx20(File))
    Unit.Flags.emplace("-std=c++20");
  append_range(Flags, Unit.Flags);
  if (kindOf(File) == FileKind::Host && Scanner.outlineOf(File).HasDeviceCode)
    append_values(Flags, "-x", "cu");
  for (const std::string &Name : switchesIn(Reached)) {
    Flags.push_back("-D" + Name + "=1");
    Found.Macros.insert(Name);
  }
  if (Unit.UsesTorch) {
    append_range(Flags, torch().Flags);
    Found.PyTorch = torch().IncludeFolder;
  }
  return Flags;
}

} // namespace cudatidy
