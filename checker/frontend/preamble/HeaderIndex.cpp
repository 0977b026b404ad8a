#include "frontend/preamble/HeaderIndex.h"

#include "frontend/Session.h"
#include "frontend/preamble/MacroWatcher.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <span>

using namespace clang;

namespace cudatidy {
namespace {

using Row = HeaderIndex::Row;

/// Two names with one hash only cost a parse without the preamble.
uint32_t hashOf(StringRef Name) { return llvm::xxh3_64bits(Name); }

std::string tableOf(std::vector<Row> Rows) {
  llvm::sort(Rows);
  Rows.erase(llvm::unique(Rows), Rows.end());
  return {reinterpret_cast<const char *>(Rows.data()),
          Rows.size() * sizeof(Row)};
}

ArrayRef<Row> rowsWith(uint32_t Key, StringRef Table) {
  const auto Found = std::ranges::equal_range(
      std::span(reinterpret_cast<const Row *>(Table.data()),
                Table.size() / sizeof(Row)),
      Key, {}, &Row::Key);
  return {std::to_address(Found.begin()), Found.size()};
}

std::vector<StringRef> listOf(StringRef Text) {
  std::vector<StringRef> Items;
  while (!Text.empty())
    std::tie(Items.emplace_back(), Text) = Text.split('\0');
  return Items;
}

class Recorder : public MacroWatcher {
public:
  explicit Recorder(const SourceManager &Sources) : Sources(Sources) {}

  void mention(const Token &Tok) {
    if (!Current || Tok.isAnnotation() || Tok.is(tok::raw_identifier))
      return;
    if (const IdentifierInfo *Name = Tok.getIdentifierInfo())
      if (std::exchange(LastMention[Name], Current) != Current)
        Mentions.push_back({hashOf(Name->getName()), *Current});
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind /*Kind*/,
                        FileID /*Previous*/, SourceLocation /*Loc*/) override {
    const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    Current.reset();
    if (!Entry || File == Sources.getMainFileID())
      return;
    Current = numberOf(*Entry);
    Folder = Entry->getDir().getName();
    if (Reason == LexedFileChangeReason::EnterFile)
      Starts.push_back(
          {Sources.getLocForStartOfFile(File).getRawEncoding(), *Current});
  }

  void InclusionDirective(SourceLocation /*Hash*/, const Token & /*Keyword*/,
                          StringRef Name, bool IsAngled,
                          CharSourceRange /*NameRange*/,
                          OptionalFileEntryRef File, StringRef SearchPath,
                          StringRef /*RelativePath*/, const Module * /*Module*/,
                          bool /*ModuleImported*/,
                          SrcMgr::CharacteristicKind /*Kind*/) override {
    const bool IsBeside = File && !IsAngled && SearchPath == Folder;
    if (!IsBeside && !Name.starts_with("/"))
      Sought.emplace(Name);
    if (!File)
      return;
    const uint32_t Included = numberOf(*File);
    if (Current)
      Includes.push_back({*Current, Included});
  }

  void HasInclude(SourceLocation /*Loc*/, StringRef Name, bool /*IsAngled*/,
                  OptionalFileEntryRef /*File*/,
                  SrcMgr::CharacteristicKind /*Kind*/) override {
    Sought.emplace(Name);
  }

  void MacroDefined(const Token &Name,
                    const MacroDirective * /*Now*/) override {
    const IdentifierInfo *Macro = Name.getIdentifierInfo();
    if (!Current || isLibrarysOwn(Macro->getName()))
      return;
    Definers[Macro] = *Current;
    for (const uint32_t Asker : std::exchange(AskedInVain[Macro], {}))
      if (Asker != *Current)
        Orders.push_back({Asker, 2 * *Current});
  }

  HeaderIndex::Tables finish() {
    HeaderIndex::Tables All = {"",
                               "",
                               tableOf(std::move(Starts)),
                               tableOf(std::move(Includes)),
                               tableOf(std::move(Mentions)),
                               tableOf(std::move(Orders))};
    for (const std::set<std::string> &Spellings : Paths)
      All[0] += llvm::join(Spellings, "\n") + '\0';
    for (const std::string &Name : Sought)
      All[1] += Name + '\0';
    return All;
  }

private:
  void consulted(const Token &Name, const MacroInfo *Macro) override {
    mention(Name);
    const IdentifierInfo *Asked = Name.getIdentifierInfo();
    if (!Current || isLibrarysOwn(Asked->getName()))
      return;
    if (!Macro)
      AskedInVain[Asked].push_back(*Current);
    else if (const auto By = Definers.find(Asked);
             By != Definers.end() && By->second != *Current)
      Orders.push_back({*Current, (2 * By->second) + 1});
  }

  uint32_t numberOf(FileEntryRef File) {
    const auto [Known, IsNew] =
        Numbers.try_emplace(&File.getFileEntry(), Paths.size());
    if (IsNew)
      Paths.emplace_back();
    Paths[Known->second].emplace(File.getName());
    return Known->second;
  }

  const SourceManager &Sources;
  std::optional<uint32_t> Current;
  StringRef Folder; ///< Of `Current`.
  llvm::DenseMap<const FileEntry *, uint32_t> Numbers;
  std::vector<std::set<std::string>> Paths;
  std::set<std::string> Sought;
  std::vector<Row> Starts, Includes, Mentions, Orders;
  llvm::DenseMap<const IdentifierInfo *, std::optional<uint32_t>> LastMention;
  llvm::DenseMap<const IdentifierInfo *, uint32_t> Definers;
  llvm::DenseMap<const IdentifierInfo *, SmallVector<uint32_t, 2>> AskedInVain;
};

} // namespace

std::function<HeaderIndex::Tables()> HeaderIndex::record(Session &S) {
  auto Watcher = std::make_unique<Recorder>(S.Clang.getSourceManager());
  Recorder *Seen = Watcher.get();
  S.OnToken = [Seen](const Token &Tok) { Seen->mention(Tok); };
  S.Clang.getPreprocessor().addPPCallbacks(std::move(Watcher));
  return [Seen] { return Seen->finish(); };
}

HeaderIndex::HeaderIndex(ArrayRef<StringRef> Stored)
    : Paths(Stored[0]), Sought(Stored[1]), Starts(Stored[2]),
      Includes(Stored[3]), Mentions(Stored[4]), Orders(Stored[5]) {}

std::vector<StringRef> HeaderIndex::paths() const { return listOf(Paths); }

std::vector<StringRef> HeaderIndex::sought() const { return listOf(Sought); }

std::optional<uint32_t> HeaderIndex::fileAt(uint32_t Offset) const {
  const ArrayRef<Row> Found = rowsWith(Offset, Starts);
  return Found.empty() ? std::nullopt : std::optional(Found.front().Value);
}

ArrayRef<Row> HeaderIndex::includedBy(uint32_t File) const {
  return rowsWith(File, Includes);
}

ArrayRef<Row> HeaderIndex::mentioning(StringRef Name) const {
  return rowsWith(hashOf(Name), Mentions);
}

ArrayRef<Row> HeaderIndex::configuring(uint32_t File) const {
  return rowsWith(File, Orders);
}

} // namespace cudatidy
