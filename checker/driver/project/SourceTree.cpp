#include "driver/project/SourceTree.h"

#include "driver/project/Database.h"
#include "frontend/SourceFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// The root may be a home folder.
constexpr size_t MostFiles = 100'000;

/// How a header's name ends, and how that of its template then does.
constexpr std::pair<StringRef, StringRef> TemplateEndings[] = {
    {"", ".in"},         {"", ".cmake"},
    {"", ".cmake.in"},   {"", ".cmakein"},
    {"", ".meson"},      {"", ".tmpl"},
    {"", ".template"},   {"", ".tpl"},
    {".h", ".hin"},      {".h", ".in.h"},
    {".h", ".in"},       {".hpp", ".in.hpp"},
    {".pb.h", ".proto"}, {"_generated.h", ".fbs"}};

/// The listing tells that for most, which saves a call for each file.
bool isFolder(const sys::fs::directory_entry &Entry) {
  return Entry.type() == sys::fs::file_type::symlink_file
             ? sys::fs::is_directory(Entry.path())
             : Entry.type() == sys::fs::file_type::directory_file;
}

} // namespace

SourceTree::Index::Index(const std::string &Folder) {
  for (std::deque<std::string> Folders = {Folder};
       !Folders.empty() && Files.size() < MostFiles; Folders.pop_front())
    for (const auto &Entry : folderEntries(Folders.front())) {
      std::string Path = Entry.path();
      if (!isFolder(Entry)) {
        ByName[sys::path::filename(Path)].push_back(Files.size());
        Files.push_back(std::move(Path));
      } else if (holdsSources(Path)) {
        Folders.push_back(std::move(Path));
      } else if (holdsBuild(Path)) {
        BuildFolders.push_back(std::move(Path));
      }
    }
}

std::vector<StringRef> SourceTree::Index::find(StringRef Tail) const {
  std::vector<StringRef> Found;
  const std::string Ending = ("/" + Tail).str();
  for (const size_t I : ByName.lookup(sys::path::filename(Tail)))
    if (Files[I].ends_with(Ending))
      Found.emplace_back(Files[I]);
  return Found;
}

std::string SourceTree::rootOf(StringRef File) {
  const std::string Here = realPath("."),
                    Folder = sys::path::parent_path(File).str();
  return repositoryRoot(Folder).value_or(isUnder(File, Here) ? Here : Folder);
}

const SourceTree::Index &SourceTree::sources() {
  return Sources ? *Sources : Sources.emplace(Root);
}

ArrayRef<std::string> SourceTree::files() { return sources().Files; }

std::vector<StringRef> SourceTree::filesNamed(StringRef Tail) {
  return sources().find(Tail);
}

StringRef SourceTree::generatedFile(StringRef Tail, StringRef From) {
  StringRef Best;
  size_t Closest = 0;
  for (const std::string &Build : sources().BuildFolders)
    for (const StringRef Path :
         Builds.try_emplace(Build, Build).first->second.find(Tail)) {
      // A build folder mirrors the folder that holds it.
      const size_t Shared = sharedFolders(
          (sys::path::parent_path(Build) + Path.drop_front(Build.size())).str(),
          From);
      if (Shared > Closest)
        std::tie(Best, Closest) = std::tie(Path, Shared);
    }
  return Best;
}

StringRef SourceTree::templateOf(StringRef Name, StringRef From) {
  std::vector<StringRef> Found;
  for (const auto &[Made, Source] : TemplateEndings)
    if (StringRef Stem = sys::path::filename(Name); Stem.consume_back(Made))
      append_range(Found, filesNamed((Stem + Source).str()));
  return Found.empty() ? "" : std::ranges::max(Found, {}, [&](StringRef Path) {
    return sharedFolders(Path, From);
  });
}

std::vector<std::string> SourceTree::emptySubmodules() const {
  std::vector<std::string> Folders;
  const std::string Text = sourceText(Root + "/.gitmodules");
  for (const StringRef Line : split(Text, '\n'))
    if (const auto [Key, Value] = Line.split('='); Key.trim() == "path")
      if (std::string Folder = realPath(Value.trim().trim('"'), Root);
          listFolder(Folder).empty())
        Folders.push_back(std::move(Folder));
  return Folders;
}

} // namespace cudatidy
