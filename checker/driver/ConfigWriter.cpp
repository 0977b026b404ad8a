#include "driver/ConfigWriter.h"

#include "driver/project/Database.h"
#include "frontend/OutputFile.h"
#include "frontend/SourceFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <filesystem>

using namespace llvm;

namespace cudatidy {
namespace {

using RuleList = ArrayRef<const Rule *>;

/// \p Text with \p Entries at the end of its document, indented like its own
/// keys and with its own line ends.
std::string withEntries(StringRef Text, StringRef Entries) {
  std::optional<StringRef> Indent;
  size_t End = Text.size();
  for (StringRef Line : split(Text, '\n')) {
    Line.consume_front("\xEF\xBB\xBF");
    if (Line.starts_with("...") || (Indent && Line.starts_with("---"))) {
      End = Line.begin() - Text.begin();
      break;
    }
    const StringRef Content = Line.trim();
    if (!Indent && !Content.empty() && !StringRef("#%-").contains(Content[0]))
      Indent = Line.take_front(Line.find_first_not_of(' '));
  }
  const StringRef LineEnd = Text.contains("\r\n") ? "\r\n" : "\n";
  std::string Result = Text.take_front(End).str();
  if (!Result.empty() && Result.back() != '\n')
    Result += LineEnd;
  for (const StringRef Line : split(Entries.rtrim('\n'), '\n'))
    Result += (Indent.value_or("") + Line + LineEnd).str();
  return Result + Text.substr(End).str();
}

/// Whether \p New reads back as \p Old with \p Folders and nothing else.
bool addsOnly(const std::set<std::string> &Folders, const std::string &Old,
              const std::string &New, StringRef Path, RuleList Rules) {
  std::optional<Config> Before =
      expectedToOptional(parseConfig(Old, Path, Rules));
  const std::optional<Config> After =
      expectedToOptional(parseConfig(New, Path, Rules));
  // YAML does not allow a key twice.
  if (!Before || !After || Regex("(^|\n) *[\"']?IncludeFolders").match(Old))
    return false;
  for (const std::string &Folder : Folders)
    Before->Own.IncludeFolders.push_back(realPath(Folder));
  return Before->asText() == After->asText();
}

} // namespace

Error saveIncludeFolders(const std::set<std::string> &Folders, RuleList Rules,
                         raw_ostream &Out) {
  ConfigFinder Existing = cantFail(ConfigFinder::create({}, Rules));
  if (Error Failure = Existing.forFolder(realPath(".")).takeError())
    return Failure;
  const std::string Path = realPath(".cuda-tidy");
  std::string Old = sourceText(Path);
  // A new file would hide the one above it.
  if (!sys::fs::exists(Path) && !Existing.files().empty())
    Old = "InheritParentConfig: true\n";

  OwnKeys Added;
  for (const std::string &Folder : Folders)
    Added.IncludeFolders.push_back(
        std::filesystem::path(Folder).lexically_proximate(
            sys::path::parent_path(Path).str()));
  const std::string New = withEntries(Old, Added.asText());
  if (!isReadOnly(Path) && addsOnly(Folders, Old, New, Path, Rules))
    return writeWhole(".cuda-tidy", New);
  Out << Added.asText();
  return createStringError(
      ".cuda-tidy cannot be edited safely; add the lines above by hand");
}

} // namespace cudatidy
