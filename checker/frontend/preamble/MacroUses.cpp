#include "frontend/preamble/MacroUses.h"

#include "frontend/Session.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cudatidy {
namespace {

class Recorder : public PPCallbacks {
public:
  Recorder(Preprocessor &PP, std::string &Table) : PP(PP), Table(Table) {}

  void mention(const Token &Tok) {
    if (!Tok.isAnnotation() && Tok.isNot(tok::raw_identifier))
      if (const IdentifierInfo *Name = Tok.getIdentifierInfo())
        Uses[Name].Mention |= Current;
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind /*Kind*/,
                        FileID /*Previous*/, SourceLocation /*Loc*/) override {
    const SourceManager &Sources = PP.getSourceManager();
    if (File == Sources.getMainFileID())
      finishHeader();
    else if (Reason == LexedFileChangeReason::EnterFile &&
             Sources.isWrittenInMainFile(Sources.getIncludeLoc(File)))
      Current = HeaderSet{1}
                << (Sources.getSpellingLineNumber(Sources.getIncludeLoc(File)) -
                    1);
  }

  void MacroDefined(const Token &Name, const MacroDirective *Now) override {
    const MacroDirective *Earlier = Now->getPrevious();
    Before.try_emplace(Name.getIdentifierInfo(), Earlier && Earlier->isDefined()
                                                     ? Earlier->getMacroInfo()
                                                     : nullptr);
  }

  void MacroUndefined(const Token &Name, const MacroDefinition &Earlier,
                      const MacroDirective * /*Now*/) override {
    Before.try_emplace(Name.getIdentifierInfo(), Earlier.getMacroInfo());
  }

  void EndOfMainFile() override {
    std::vector<MacroUse> Rows;
    Rows.reserve(Uses.size());
    for (const auto &[Name, Use] : Uses)
      Rows.push_back(
          {llvm::xxh3_64bits(Name->getName()), Use.Mention, Use.Change});
    std::ranges::sort(Rows, {}, &MacroUse::NameHash);
    Table.assign(reinterpret_cast<const char *>(Rows.data()),
                 Rows.size() * sizeof(MacroUse));
  }

private:
  /// Headers often redefine a macro as it was, or restore it before they end.
  void finishHeader() {
    for (const auto &[Name, Old] : Before) {
      const MacroInfo *New = PP.getMacroInfo(Name);
      if (New != Old &&
          !(New && Old && New->isIdenticalTo(*Old, PP, /*Syntactically=*/true)))
        Uses[Name].Change |= Current;
    }
    Before.clear();
    Current = 0;
  }

  Preprocessor &PP;
  std::string &Table;
  HeaderSet Current = 0;
  llvm::DenseMap<const IdentifierInfo *, MacroUse> Uses;
  llvm::DenseMap<const IdentifierInfo *, const MacroInfo *> Before;
};

} // namespace

MacroUse findMacroUse(StringRef Table, StringRef Name) {
  const ArrayRef Rows(reinterpret_cast<const MacroUse *>(Table.data()),
                      Table.size() / sizeof(MacroUse));
  const uint64_t Hash = llvm::xxh3_64bits(Name);
  const auto *Found = llvm::partition_point(
      Rows, [&](const MacroUse &Row) { return Row.NameHash < Hash; });
  return Found != Rows.end() && Found->NameHash == Hash ? *Found : MacroUse();
}

void recordMacroUses(Session &S, std::string &Table) {
  Preprocessor &PP = S.Clang.getPreprocessor();
  auto Watcher = std::make_unique<Recorder>(PP, Table);
  S.OnToken = [Seen = Watcher.get()](const Token &Tok) { Seen->mention(Tok); };
  PP.addPPCallbacks(std::move(Watcher));
}

} // namespace cudatidy
