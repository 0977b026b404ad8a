#include "findings/Baseline.h"

#include "findings/Json.h"
#include "findings/Unicode.h"
#include "findings/Wording.h"
#include "frontend/OutputFile.h"
#include "frontend/SourceFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;

namespace cudatidy {
namespace {

constexpr int64_t FormatVersion = 1;

std::string withoutSpace(StringRef Line) {
  Line.consume_front("\xEF\xBB\xBF");
  std::string Text = validUtf8(Line);
  erase_if(Text, isSpace);
  return Text;
}

/// The last line of \p Content before \p Line that is not blank.
StringRef lineAbove(StringRef Content, unsigned Line) {
  StringRef Found;
  for (const StringRef Next : split(Content, '\n')) {
    if (Line-- <= 1)
      break;
    if (!Next.trim().empty())
      Found = Next;
  }
  return Found;
}

} // namespace

std::vector<Baseline::Entry> Baseline::entriesFor(ArrayRef<Finding> Findings,
                                                  StringRef Folder) {
  std::vector<Entry> Result;
  for (const Finding &F : Findings)
    Result.push_back(
        {validUtf8(std::filesystem::path(F.At.File)
                       .lexically_proximate(Folder.str())
                       .native()),
         F.Rule, withoutSpace(F.At.SourceLine),
         withoutSpace(lineAbove(sourceText(F.At.File), F.At.Line))});
  return Result;
}

Expected<Baseline> Baseline::parse(StringRef Text, StringRef Folder) {
  Expected<json::Value> Whole = parseJson(Text);
  if (!Whole)
    return createStringError("it is not valid JSON: " +
                             toString(Whole.takeError()));
  const json::Object *Top = Whole->getAsObject();
  const std::optional<int64_t> Version =
      Top ? Top->getInteger("version") : std::nullopt;
  if (Version > FormatVersion)
    return createStringError(formatv(
        "it has format version {0}, which needs a newer cuda-tidy", *Version));
  const json::Array *Accepted = Top ? Top->getArray("accepted") : nullptr;
  if (Version != FormatVersion || !Accepted)
    return createStringError("it lacks \"version\" or \"accepted\"; make one "
                             "with --write-baseline");
  Baseline Result;
  Result.Folder = Folder;
  for (const json::Value &Item : *Accepted) {
    Entry &Read = Result.Entries.emplace_back();
    json::Path::Root Where(formatv("entry {0}", Result.Entries.size()).str());
    json::ObjectMapper Fields(Item, Where);
    if (!Fields || !Fields.map("file", Read.File) ||
        !Fields.map("rule", Read.Rule) || !Fields.map("code", Read.Code) ||
        !Fields.mapOptional("after", Read.After))
      return createStringError(
          formatv("entry {0} needs the strings \"file\", \"rule\" and \"code\"",
                  Result.Entries.size()));
  }
  return Result;
}

Expected<Baseline> Baseline::read(StringRef Path) {
  const auto Content = readSource(Path);
  Expected<Baseline> Result =
      Content ? parse((*Content)->getBuffer(), sys::path::parent_path(Path))
              : errorCodeToError(Content.getError());
  if (!Result)
    return createStringError("cannot read the baseline " + displayPath(Path) +
                             ": " + toString(Result.takeError()));
  return Result;
}

Error Baseline::write(ArrayRef<Finding> Findings, StringRef Path) {
  json::Array Accepted;
  for (const Entry &Next : entriesFor(Findings, sys::path::parent_path(Path)))
    Accepted.push_back(json::Object{{"file", Next.File},
                                    {"rule", Next.Rule},
                                    {"code", Next.Code},
                                    {"after", Next.After}});
  const json::Value Whole = json::Object{{"version", FormatVersion},
                                         {"accepted", std::move(Accepted)}};
  return writeWhole(Path, formatv("{0:2}\n", Whole).str());
}

size_t Baseline::removeKnown(std::vector<Finding> &Findings) const {
  std::map<std::tuple<StringRef, StringRef, StringRef>, std::vector<StringRef>>
      Unused;
  for (const Entry &Old : Entries)
    Unused[{Old.File, Old.Rule, Old.Code}].push_back(Old.After);
  const std::vector<Entry> Now = entriesFor(Findings, Folder);
  std::vector<bool> Known(Now.size());
  for (const bool SameNeighbour : {true, false})
    for (const auto [I, New] : enumerate(Now)) {
      std::vector<StringRef> &Left = Unused[{New.File, New.Rule, New.Code}];
      const auto Match = SameNeighbour ? find(Left, New.After) : Left.begin();
      if (Known[I] || Match == Left.end())
        continue;
      Known[I] = true;
      Left.erase(Match);
    }
  for (auto [I, F] : enumerate(std::exchange(Findings, {})))
    if (!Known[I])
      Findings.push_back(std::move(F));
  return Now.size() - Findings.size();
}

} // namespace cudatidy
