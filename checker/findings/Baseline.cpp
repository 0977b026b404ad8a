#include "findings/Baseline.h"

#include "findings/Json.h"
#include "findings/Unicode.h"
#include "findings/Wording.h"
#include "frontend/OutputFile.h"
#include "frontend/SourceFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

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

Baseline::Entry Baseline::entryFor(const Location &At, const Finding &F,
                                   StringRef Folder) {
  return {validUtf8(std::filesystem::path(At.File)
                        .lexically_proximate(Folder.str())
                        .native()),
          F.Rule, withoutSpace(At.SourceLine),
          withoutSpace(lineAbove(sourceText(At.File), At.Line)),
          validUtf8(F.Kernel)};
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
        !Fields.mapOptional("after", Read.After) ||
        !Fields.mapOptional("kernel", Read.Kernel))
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

bool Baseline::resembles(StringRef Text) {
  const std::string Bare = withoutSpace(Text);
  return Bare == "{}" ||
         (Bare.starts_with('{') && Regex(R"("accepted":\[)").match(Bare) &&
          !Regex(R"("version":([2-9]|1[0-9]))").match(Bare));
}

bool Baseline::settles(const RunScope &Scope, const Entry &Old) const {
  const std::string File =
      (std::filesystem::path(Folder) / Old.File).lexically_normal();
  if (!Scope.IsComplete || Scope.Files.contains(File))
    return Scope.Files.contains(File);
  if (any_of(Scope.Folders, [&](StringRef Path) {
        return File.starts_with(Path.rtrim('/').str() + '/');
      }))
    return true;
  // An entry whose line is gone can hide nothing. A name that was not UTF-8 no
  // longer finds its file.
  return !StringRef(File).contains("\uFFFD") &&
         !StringRef(withoutSpace(sourceText(File))).contains(Old.Code);
}

std::string Baseline::asText() const {
  auto Fields = [](const Entry &E) {
    json::Object Result{{"file", E.File},
                        {"rule", E.Rule},
                        {"code", E.Code},
                        {"after", E.After}};
    if (!E.Kernel.empty())
      Result["kernel"] = E.Kernel;
    return Result;
  };
  std::multimap<StringRef, Entry> ByFile;
  for (const Entry &E : Entries)
    ByFile.emplace(E.File, E);
  const json::Value Whole =
      json::Object{{"version", FormatVersion},
                   {"accepted", jsonArray(make_second_range(ByFile), Fields)}};
  return formatv("{0:2}\n", Whole);
}

Expected<size_t> Baseline::write(ArrayRef<Finding> Findings,
                                 const RunScope &Scope, StringRef Path) {
  Baseline Result;
  Result.Folder = sys::path::parent_path(Path);
  // Writing anew is the way to mend a damaged one, but not from part of a run.
  if (!sourceText(Path).empty()) {
    Error Failure = read(Path).moveInto(Result);
    if (Failure && !Scope.IsComplete)
      return Failure;
    consumeError(std::move(Failure));
  }
  erase_if(Result.Entries,
           [&](const Entry &Old) { return Result.settles(Scope, Old); });
  std::multiset<Entry::Key> Kept;
  for (const Entry &Old : Result.Entries)
    Kept.insert(Old.key());
  for (const Finding &F : Findings)
    if (Entry New = entryFor(F.At, F, Result.Folder); !Kept.extract(New.key()))
      Result.Entries.push_back(std::move(New));
  if (Error Failure = writeWhole(Path, Result.asText()))
    return Failure;
  return Kept.size();
}

/// Spends each entry of a baseline on at most one place.
class Baseline::Matcher {
public:
  Matcher(const Baseline &Accepted, ArrayRef<Finding> Findings)
      : Folder(Accepted.Folder) {
    for (const Entry &Old : Accepted.Entries)
      Unused[Old.key()].push_back(Old.After);
    // The closest matches go first, so that a copy of a line is the new one.
    for (const bool SameNeighbour : {true, false})
      for (const Finding &F : Findings)
        if (!F.Kernel.empty() && !hides(F) &&
            spend(F.At, F, /*SameKernel=*/true, SameNeighbour))
          Hidden.insert(&F);
    for (const bool SameNeighbour : {true, false})
      for (const Finding &F : Findings)
        for (const Location *At : placesOf(F))
          if (!hides(F) && spend(*At, F, /*SameKernel=*/false, SameNeighbour))
            Covered.insert(siteOf(*At, F));
  }

  [[nodiscard]] bool hides(const Finding &F) const {
    return Hidden.contains(&F) || any_of(placesOf(F), [&](const Location *At) {
             return Covered.contains(siteOf(*At, F));
           });
  }

private:
  using Site = std::tuple<StringRef, unsigned, unsigned, StringRef>;

  static Site siteOf(const Location &At, const Finding &F) {
    return {At.File, At.Line, At.Column, F.Rule};
  }

  static SmallVector<const Location *> placesOf(const Finding &F) {
    SmallVector<const Location *> Places(make_pointer_range(F.InHelpers));
    Places.push_back(&F.At);
    return Places;
  }

  bool spend(const Location &At, const Finding &F, bool SameKernel,
             bool SameNeighbour) {
    Entry New = entryFor(At, F, Folder);
    if (!SameKernel)
      New.Kernel.clear();
    std::vector<StringRef> &Left = Unused[New.key()];
    const auto Match = SameNeighbour ? find(Left, New.After) : Left.begin();
    if (Match == Left.end())
      return false;
    Left.erase(Match);
    return true;
  }

  StringRef Folder;
  /// The lines above, by the entries' other fields.
  std::map<Entry::Key, std::vector<StringRef>> Unused;
  std::set<const Finding *> Hidden;
  std::set<Site> Covered;
};

size_t Baseline::removeKnown(std::vector<Finding> &Findings) const {
  const std::vector<Finding> All = std::exchange(Findings, {});
  const Matcher Known(*this, All);
  copy_if(All, std::back_inserter(Findings),
          [&](const Finding &F) { return !Known.hides(F); });
  return All.size() - Findings.size();
}

} // namespace cudatidy
