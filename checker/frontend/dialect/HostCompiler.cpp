#include "frontend/dialect/HostCompiler.h"

#include "frontend/dialect/ParserInput.h"
#include "frontend/dialect/Prelude.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using llvm::VersionTuple;
namespace path = llvm::sys::path;

namespace cudatidy {
namespace {

constexpr auto OnlyClangs = std::to_array<StringRef>(
    {"__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__",
     "__clang_version__", "__clang_literal_encoding__",
     "__clang_wide_literal_encoding__", "__llvm__"});

bool hostIsClang(const CommandLine &Line) {
  static const llvm::Regex Names("clang|hipcc|ic(p)?x");
  return Names.match(path::filename(
      Line.HostCompiler.empty() ? Line.Compiler : Line.HostCompiler));
}

/// Clang spells the library's folders from the installation that it chose.
StringRef installationOf(const HeaderSearchOptions &Search) {
  for (const HeaderSearchOptions::Entry &Entry : Search.UserEntries)
    for (StringRef Folder = Entry.Path; Folder.contains("/gcc");
         Folder = path::parent_path(Folder))
      if (llvm::sys::fs::exists(Folder + "/crtbegin.o"))
        return Folder;
  return {};
}

/// A command's compiler is never run. Its start-up code names the full version,
/// where its folder may give only the first number.
std::optional<VersionTuple> versionOf(StringRef Installation) {
  static const llvm::Regex Stamp(R"(\) ([0-9]+\.[0-9]+\.[0-9]+))");
  StringRef Text = path::filename(Installation);
  const auto Object = llvm::MemoryBuffer::getFile(Installation + "/crtbegin.o");
  if (SmallVector<StringRef> Parts;
      Object &&
      Stamp.match((*Object)->getBuffer().split("GCC: (").second, &Parts))
    Text = Parts[1];
  VersionTuple Version;
  if (Version.tryParse(Text))
    return std::nullopt;
  return Version;
}

/// Exchanges two sets of definitions on the way into and out of system headers.
class MacroSwitch : public PPCallbacks {
public:
  MacroSwitch(Preprocessor &PP, VersionTuple Gcc) : PP(PP), Gcc(Gcc) {}

  void FileChanged(SourceLocation Loc, FileChangeReason /*Reason*/,
                   SrcMgr::CharacteristicKind Kind,
                   FileID /*Previous*/) override {
    // The main file is entered before the macros are predefined.
    if (std::exchange(IsFirst, false))
      return;
    const SourceManager &Sources = PP.getSourceManager();
    const bool IsProjects = !SrcMgr::isSystem(Kind) &&
                            Sources.getFileID(Loc) != PP.getPredefinesFileID();
    if (std::exchange(ShowsGcc, IsProjects) == IsProjects)
      return;
    if (Hidden.empty())
      defineGccs();
    for (auto &[Name, Definition] : Hidden)
      Definition = exchange(Name, Definition, Loc);
  }

private:
  void defineGccs() {
    const std::initializer_list<std::pair<StringRef, std::string>> Values = {
        {"__GNUC__", llvm::utostr(Gcc.getMajor())},
        {"__GNUG__",
         PP.getLangOpts().CPlusPlus ? llvm::utostr(Gcc.getMajor()) : ""},
        {"__GNUC_MINOR__", llvm::utostr(Gcc.getMinor().value_or(0))},
        {"__GNUC_PATCHLEVEL__", llvm::utostr(Gcc.getSubminor().value_or(0))},
        {"__VERSION__", '"' + Gcc.getAsString() + '"'}};
    for (const auto &[Name, Value] : Values)
      if (!Value.empty())
        Hidden.emplace_back(PP.getIdentifierInfo(Name), macroFor(Value));
    for (const StringRef Name : OnlyClangs)
      Hidden.emplace_back(PP.getIdentifierInfo(Name), nullptr);
  }

  MacroInfo *macroFor(StringRef Value) {
    const Tokens Body = makeTokens(PP, Value, {});
    MacroInfo *Macro = PP.AllocateMacroInfo(Body.front().getLocation());
    Macro->setDefinitionEndLoc(Body.back().getLocation());
    Macro->setTokens(Body, PP.getPreprocessorAllocator());
    return Macro;
  }

  /// Null stands for no definition.
  MacroInfo *exchange(IdentifierInfo *Name, MacroInfo *New,
                      SourceLocation Loc) {
    MacroInfo *Old = PP.getMacroInfo(Name);
    if (New)
      PP.appendDefMacroDirective(Name, New, Loc);
    else if (Old)
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                        UndefMacroDirective(Loc));
    return Old;
  }

  Preprocessor &PP;
  VersionTuple Gcc;
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> Hidden;
  bool IsFirst = true;
  bool ShowsGcc = false;
};

} // namespace

std::optional<VersionTuple> adoptGcc(const CommandLine &Line,
                                     HeaderSearchOptions &Search) {
  const std::string Installation = installationOf(Search).str();
  if (Installation.empty() || hostIsClang(Line))
    return std::nullopt;
  // Before the stand-ins that are built in, and after all else.
  Search.UserEntries.emplace(
      llvm::find_if(Search.UserEntries,
                    [](const HeaderSearchOptions::Entry &Entry) {
                      return Entry.Path == FallbackIncludeDir;
                    }),
      Installation + "/include", frontend::After, /*isFramework=*/false,
      /*ignoreSysRoot=*/true);
  return versionOf(Installation);
}

std::unique_ptr<PPCallbacks> showGccMacros(Preprocessor &PP, VersionTuple Gcc) {
  return std::make_unique<MacroSwitch>(PP, Gcc);
}

} // namespace cudatidy
