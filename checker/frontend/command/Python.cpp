#include "frontend/command/Python.h"

#include "frontend/Folders.h"
#include "frontend/Paths.h"
#include "frontend/command/Toolkit.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cudatidy {

std::vector<std::string> pythonPrefixes(const std::string &Project) {
  std::vector<std::string> All;
  for (const StringRef Name : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    All.push_back(sys::Process::GetEnv(Name).value_or(""));
  append_values(All, Project + "/.venv", Project + "/venv", ownPrefix());
  for (const StringRef Name : {"python3", "python"})
    if (const ErrorOr<std::string> Program = sys::findProgramByName(Name))
      append_values(All, prefixOf(*Program), prefixOf(realPath(*Program)));
  if (SmallString<128> Home; sys::path::home_directory(Home))
    All.push_back((Home + "/.local").str());
  append_values(All, "/usr/local", "/usr");
  erase(All, "");
  return All;
}

std::vector<std::string> pythonsIn(const std::string &Folder) {
  std::vector<std::string> Found = listFolder(Folder);
  erase_if(Found, [](StringRef Path) {
    return !sys::path::filename(Path).starts_with("python3");
  });
  return {Found.rbegin(), Found.rend()};
}

std::vector<std::string> sitePackages(const std::string &Prefix) {
  std::vector<std::string> All;
  for (const std::string &Library : pythonsIn(Prefix + "/lib"))
    append_values(All, Library + "/site-packages", Library + "/dist-packages");
  return All;
}

} // namespace cudatidy
