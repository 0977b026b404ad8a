#include "driver/project/Inference.h"

#include "driver/project/Database.h"
#include "driver/project/PyTorch.h"
#include "frontend/SourceFiles.h"
#include "frontend/command/Toolkit.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// The root may be a home folder.
constexpr size_t MostFiles = 100'000;

/// Where distributions put libraries that need an include flag.
constexpr std::array LibraryFolders = {"/usr/include/opencv4",
                                       "/usr/include/eigen3"};

bool isSystemHeader(const Twine &Name) {
  return any_of(
      std::array{"/usr/include/", "/usr/include/x86_64-linux-gnu/",
                 "/usr/include/aarch64-linux-gnu/"},
      [&](StringRef Folder) { return sys::fs::exists(Folder + Name); });
}

} // namespace

std::string includeFlag(const std::string &Folder) {
  const bool Hides = any_of(
      std::array{"assert.h", "math.h", "memory.h", "pthread.h", "stdint.h",
                 "string.h", "time.h", "unistd.h", "features.h", "limits.h"},
      [&](StringRef Name) { return sys::fs::exists(Folder + "/" + Name); });
  // nvcc would split the value of -I at commas.
  return (Hides ? "-iquote" : "--include-directory=") + Folder;
}

ArrayRef<std::string> SourceTree::files() {
  if (Files)
    return *Files;
  Files.emplace();
  for (std::deque<std::string> Folders = {Root};
       !Folders.empty() && Files->size() < MostFiles; Folders.pop_front())
    for (std::string &Path : listFolder(Folders.front())) {
      if (!sys::fs::is_directory(Path))
        Files->push_back(std::move(Path));
      else if (holdsSources(Path))
        Folders.push_back(std::move(Path));
    }
  for (const std::string &Path : *Files)
    ByName[sys::path::filename(Path)].push_back(Path);
  return *Files;
}

std::string SourceTree::folderWith(StringRef Name, StringRef From) {
  std::ignore = files();
  // `../x.h` is found from any folder beside it.
  StringRef Tail = Name;
  Tail.consume_front("./");
  const bool GoesUp = Tail.consume_front("../");
  std::vector<std::string> Folders;
  for (StringRef Path : ByName.lookup(sys::path::filename(Name))) {
    if (!Path.consume_back(("/" + Tail).str()))
      continue;
    const std::vector<std::string> Beside =
        GoesUp ? listFolder(Path) : std::vector{Path.str()};
    const auto Folder =
        find_if(Beside, [](StringRef P) { return sys::fs::is_directory(P); });
    if (Folder != Beside.end())
      Folders.push_back(*Folder);
  }
  if (Folders.empty())
    return "";
  const std::string &Best =
      *std::ranges::max_element(Folders, {}, [&](const std::string &F) {
        return sharedFolders(F + "/", From);
      });
  Found.IncludeFolders.insert(Best);
  if (Folders.size() > 1)
    Found.Ambiguous.insert(Best);
  return Best;
}

bool SourceTree::isInstalled(StringRef Name, bool Angled) {
  if (!Toolkit)
    Toolkit = expectedToOptional(findToolkit(CudaPath, {}))
                  .value_or(cudatidy::Toolkit())
                  .IncludeDir;
  // The C++ library's headers have no extension.
  return (!Toolkit->empty() && *Toolkit != "/usr/include" &&
          (sys::fs::exists(*Toolkit + "/" + Name) ||
           sys::fs::exists(*Toolkit + "/cccl/" + Name))) ||
         (!sys::path::has_extension(Name) && !Name.contains('/')) ||
         (Angled &&
          (isSystemHeader(Name) || Name == "stddef.h" || Name == "float.h" ||
           Name == "stdarg.h" || Name == "stdbool.h"));
}

const std::vector<std::string> &SourceTree::torchFlags() {
  if (!Torch) {
    const std::optional<PyTorch> Installed = findPyTorch(Root);
    Torch = Installed ? Installed->Flags : std::vector<std::string>();
    if (Installed)
      Found.PyTorch = Installed->IncludeFolder;
    std::string Setup;
    for (const std::string &Path : files())
      if (Path.ends_with("/setup.py"))
        Setup += sourceText(Path);
    append_range(*Torch, halfFloatFlags(Setup));
  }
  return *Torch;
}

std::set<std::string> SourceTree::switchesIn(const StringSet<> &Paths) {
  std::set<std::string> Names;
  for (const StringRef Path : Paths.keys())
    for (const StringRef Name : Scanner.outlineOf(Path).CudaSwitches)
      Names.emplace(Name);
  for (const StringRef Path : Paths.keys())
    for (const StringRef Name : Scanner.outlineOf(Path).Macros)
      Names.erase(Name.str());
  return Names;
}

std::vector<std::string> SourceTree::flagsFor(const std::string &File) {
  std::vector<std::string> Folders, Flags = {"--fallback-arch=native"};
  bool UsesTorch = false;
  const StringSet<> Reached =
      Scanner.reach(File, Folders, [&](StringRef Written, StringRef From) {
        const StringRef Name = Written.drop_front();
        UsesTorch |= isPyTorchHeader(Name);
        if (isPyTorchHeader(Name) || isInstalled(Name, Written.front() == '<'))
          return;
        if (const std::string Folder = folderWith(Name, From);
            !Folder.empty() && !is_contained(Folders, Folder)) {
          Folders.push_back(Folder);
          Flags.push_back(includeFlag(Folder));
        } else if (Folder.empty()) {
          for (const StringRef Library : LibraryFolders)
            if (const std::string Flag = "-isystem" + Library.str();
                !is_contained(Flags, Flag) &&
                sys::fs::exists(Library + "/" + Name))
              Flags.push_back(Flag);
        }
      });
  if (kindOf(File) == FileKind::Host && Scanner.outlineOf(File).HasDeviceCode)
    append_values(Flags, "-x", "cu");
  for (const std::string &Name : switchesIn(Reached)) {
    Flags.push_back("-D" + Name + "=1");
    Found.Macros.insert(Name);
  }
  if (UsesTorch)
    append_range(Flags, torchFlags());
  return Flags;
}

} // namespace cudatidy
