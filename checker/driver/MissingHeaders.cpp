#include "driver/MissingHeaders.h"

#include "driver/project/Database.h"
#include "findings/Wording.h"
#include "frontend/command/CommandLine.h"
#include "frontend/command/Libraries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

constexpr StringLiteral NameTheFolder =
    "name its folder under IncludeFolders in .cuda-tidy";
constexpr StringLiteral FetchSubmodules =
    "run 'git submodule update --init --recursive'";

std::string packagesOf(const Library &Source) {
  if (Source.Conda.empty())
    return "";
  return formatv(" (conda-forge's {0}{1}{2})", Source.Conda,
                 Source.Debian.empty() ? "" : ", Debian's ", Source.Debian);
}

/// Whether a folder or the file of the header \p Name is called \p Project.
bool isNamedAfter(StringRef Name, StringRef Project) {
  return any_of(split(Name, '/'), [&](StringRef Part) {
    return sys::path::stem(Part).equals_insensitive(Project);
  });
}

/// The empty submodule that \p Name appears to be in, or nothing.
std::string submoduleOf(StringRef Name, StringRef From, const SourceTree &Tree,
                        ArrayRef<std::string> IncludeFolders) {
  const std::vector<std::string> Empty = Tree.emptySubmodules();
  const Library *Source = libraryOf(Name);
  for (const std::string &Folder : Empty) {
    const StringRef Project = sys::path::filename(Folder);
    if (isUnder(realPath(Name, sys::path::parent_path(From)), Folder) ||
        isNamedAfter(Name, Project) ||
        (Source && Source->Name.equals_insensitive(Project)))
      return Folder;
  }
  std::vector<std::string> Searched;
  copy_if(Empty, std::back_inserter(Searched), [&](StringRef Folder) {
    return any_of(IncludeFolders, [&](StringRef Included) {
      return isUnder(realPath(Name, Included), Folder);
    });
  });
  return Searched.size() == 1 && !Source ? Searched.front() : "";
}

Problem problemOf(const MissingHeader &Header, SourceTree &Tree,
                  ArrayRef<std::string> IncludeFolders) {
  const StringRef Name = Header.Name, From = Header.From;
  auto Because = [&](const Twine &Remedy, const Twine &Text) {
    return Problem{Header.At,
                   ("the header '" + Name + "' was not found; " + Text).str(),
                   Remedy.str()};
  };
  const Library *Source = libraryOf(Name);
  if (const StringRef Template = Source ? "" : Tree.templateOf(Name, From);
      !Template.empty())
    return Because(Template, "the build makes it from " +
                                 displayPath(Template) +
                                 ", so configure or build the project first");
  if (const std::string Folder = submoduleOf(Name, From, Tree, IncludeFolders);
      !Folder.empty())
    return Because(Folder, "the submodule " + displayPath(Folder) +
                               " is empty, so " + FetchSubmodules);
  if (Source)
    return Because(Source->Name,
                   "it comes with " + Source->Name + packagesOf(*Source));
  if (const std::vector<StringRef> Copies = Tree.filesNamed(Name);
      !Copies.empty())
    return Because(Name, "if it is " +
                             Twine(Copies.size() > 1 ? "one of " : "") +
                             listedPaths(to_vector_of<std::string>(Copies)) +
                             ", " + NameTheFolder);
  // The headers of one library start with its folder.
  const StringRef Remedy = Name.starts_with(".") ? Name : Name.split('/').first;
  if (const std::vector<std::string> Empty = Tree.emptySubmodules();
      !Empty.empty())
    return Because(Remedy, "if it is in an empty submodule (" +
                               listedPaths(Empty) + "), " + FetchSubmodules +
                               "; or else " + NameTheFolder);
  return Because(Remedy, NameTheFolder);
}

} // namespace

std::vector<Problem> MissingHeaders::describe(ArrayRef<MissingHeader> Missing,
                                              const Job &Work,
                                              const Config &Configured) {
  if (Missing.empty())
    return {};
  const std::string Root = SourceTree::rootOf(Work.File);
  SourceTree &Tree = Trees.try_emplace(Root, Root).first->second;
  const CommandLine Line =
      expectedToOptional(readCommandLine(adjusted(Work.Command, Configured)))
          .value_or(CommandLine());
  std::vector<Problem> Problems;
  StringSet<> Remedies;
  for (const MissingHeader &Header : Missing)
    if (Problem Next = problemOf(Header, Tree, Line.IncludeDirs);
        Remedies.insert(Next.Remedy).second)
      Problems.push_back(std::move(Next));
  return Problems;
}

} // namespace cudatidy
