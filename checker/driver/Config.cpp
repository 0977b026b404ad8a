#include "driver/Config.h"

#include "driver/project/Database.h"
#include "findings/Wording.h"
#include "frontend/SourceFiles.h"

#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using clang::tidy::GlobList;

namespace cudatidy {
namespace {

using RuleList = ArrayRef<const Rule *>;

Config defaults(RuleList Rules) {
  Config Result;
  Result.Checks = "cuda-*";
  Result.WarningsAsErrors = "";
  Result.HeaderFilterRegex = ".*";
  Result.ExcludeHeaderFilterRegex = "";
  Result.Own.Budget = 1;
  for (const Rule *R : Rules) {
    const RuleInfo &Info = R->info();
    if (!Info.OnByDefault)
      *Result.Checks += (",-" + Info.Name).str();
    for (const RuleOption &Option : Info.Options)
      Result.CheckOptions[(Info.Name + "." + Option.Name).str()] =
          Option.Default;
  }
  return Result;
}

Error checkGlobs(const std::optional<std::string> &Globs, RuleList Rules) {
  if (!Globs)
    return Error::success();
  const GlobList List(*Globs);
  for (const auto &Glob : List.getItems())
    if (!Glob.Text.empty() && none_of(Rules, [&](const Rule *R) {
          return Glob.Regex.match(R->info().Name);
        }))
      return createStringError(unknownRule(Glob.Text, Rules));
  return Error::success();
}

Error checkPattern(const std::optional<std::string> &Pattern) {
  std::string Why;
  if (!Pattern || Pattern->empty() || Regex(*Pattern).isValid(Why))
    return Error::success();
  return createStringError("'" + *Pattern +
                           "' is not a regular expression: " + Why);
}

Error checkOptionNames(const Config &Settings, RuleList Rules) {
  const Config Defaults = defaults(Rules);
  std::vector<std::string> Known;
  for (const StringRef Key : Defaults.CheckOptions.keys())
    Known.push_back(Key.str());
  sort(Known);
  for (const StringRef Key : Settings.CheckOptions.keys())
    if (!Defaults.CheckOptions.contains(Key))
      return createStringError("no rule has the option '" + Key + "'" +
                               suggestion(Key, Known));
  return Error::success();
}

Error check(const Config &Settings, RuleList Rules) {
  for (const auto &Globs : {Settings.Checks, Settings.WarningsAsErrors})
    if (Error Failure = checkGlobs(Globs, Rules))
      return Failure;
  for (const auto &Pattern :
       {Settings.HeaderFilterRegex, Settings.ExcludeHeaderFilterRegex})
    if (Error Failure = checkPattern(Pattern))
      return Failure;
  return checkOptionNames(Settings, Rules);
}

Expected<Config> parseFile(StringRef Path, RuleList Rules) {
  const auto Buffer = readSource(Path);
  if (!Buffer)
    return createStringError("cannot read " + displayPath(Path) + ": " +
                             Buffer.getError().message());
  return parseConfig((*Buffer)->getBuffer().str(), realPath(Path), Rules);
}

bool inherits(const std::optional<Config> &Settings) {
  return !Settings || Settings->InheritParentConfig.value_or(false);
}

} // namespace

Expected<Config> parseConfig(std::string Text, StringRef File, RuleList Rules) {
  const std::string Origin = File.empty() ? "--config" : displayPath(File);
  if (nestsTooDeeply(Text))
    return createStringError(Origin + ": it nests too deeply");
  // A comment may be in any encoding, but YAML is UTF-8.
  if (!json::isUTF8(Text))
    std::ranges::replace_if(
        Text, std::not_fn([](char C) { return isASCII(C); }), '?');
  Expected<OwnKeys> Own = OwnKeys::take(Text, Origin, File);
  if (!Own)
    return Own.takeError();
  std::string Mistake;
  const ErrorOr<clang::tidy::ClangTidyOptions> Parsed =
      clang::tidy::parseConfigurationWithDiags(
          {Text, Origin}, [&](const SMDiagnostic &D) {
            if (Mistake.empty())
              Mistake = formatv("{0}:{1}:{2}: {3}", Origin, D.getLineNo(),
                                D.getColumnNo() + 1, D.getMessage());
          });
  if (!Mistake.empty())
    return createStringError(Mistake);
  if (!Parsed)
    return createStringError(Origin + ": " + Parsed.getError().message());
  Config Result = {*Parsed, std::move(*Own)};
  Result.noteChecksFrom(File.empty() ? "command-line option '-config'" : File);
  if (Error Failure = check(Result, Rules))
    return createStringError(Origin + ": " + toString(std::move(Failure)));
  return Result;
}

bool nestsTooDeeply(StringRef Text) {
  constexpr int Deepest = 256;
  int Brackets = 0;
  for (const StringRef Line : split(Text, '\n')) {
    if (Line.size() - Line.ltrim("-?: \t").size() > Deepest)
      return true;
    for (const char C : Line) {
      Brackets = std::max(0, Brackets + int(C == '[' || C == '{') -
                                 int(C == ']' || C == '}'));
      if (Brackets > Deepest)
        return true;
    }
  }
  return false;
}

void Config::merge(const Config &Stronger) {
  mergeWith(Stronger, /*Order=*/0);
  Own.merge(Stronger.Own);
  append_range(ChecksByOrigin, Stronger.ChecksByOrigin);
}

void Config::noteChecksFrom(StringRef Origin) {
  if (Checks)
    ChecksByOrigin.emplace_back(Origin, *Checks);
}

std::string Config::whereEnabled(StringRef RuleName) const {
  for (const auto &[Origin, Globs] : reverse(ChecksByOrigin))
    if (GlobList(Globs).contains(RuleName))
      return Origin;
  return "cuda-tidy binary";
}

std::string Config::asText() const {
  std::string Text = clang::tidy::configurationAsText(*this);
  return Text.insert(Text.rfind("..."), Own.asText());
}

Expected<ConfigFinder> ConfigFinder::create(const ConfigSources &Sources,
                                            RuleList Rules) {
  if (Sources.Text && Sources.File)
    return createStringError("give --config or --config-file, not both");
  if (Error Failure = check(Sources.Overrides, Rules))
    return Failure;
  ConfigFinder Finder(Rules);
  Finder.Overrides = Sources.Overrides;
  Finder.Overrides.noteChecksFrom("command-line option '-checks'");
  if (Sources.File)
    Finder.Files.push_back(*Sources.File);
  if (Sources.Text || Sources.File)
    if (Error Failure = (Sources.Text ? parseConfig(*Sources.Text, "", Rules)
                                      : parseFile(*Sources.File, Rules))
                            .moveInto(Finder.Given))
      return Failure;
  return Finder;
}

Expected<Config> ConfigFinder::fromFiles(StringRef Folder) {
  if (Folder.empty())
    return defaults(Rules);
  if (const auto Known = Folders.find(Folder); Known != Folders.end())
    return Known->second;

  SmallString<256> Path(Folder);
  sys::path::append(Path, ".cuda-tidy");
  std::optional<Config> Own;
  if (sys::fs::exists(Path) && !sys::fs::is_directory(Path)) {
    Files.emplace_back(Path);
    if (Error Failure = parseFile(Path, Rules).moveInto(Own))
      return Failure;
  }
  Expected<Config> Result =
      fromFiles(inherits(Own) ? sys::path::parent_path(Folder) : "");
  if (!Result)
    return Result;
  if (Own)
    Result->merge(*Own);
  Folders.emplace(Folder, *Result);
  return Result;
}

Expected<Config> ConfigFinder::forFolder(StringRef Folder) {
  Expected<Config> Result = fromFiles(inherits(Given) ? Folder : "");
  if (!Result)
    return Result;
  if (Given)
    Result->merge(*Given);
  Result->merge(Overrides);
  return Result;
}

std::vector<const Rule *> enabledRules(const Config &Settings, RuleList Rules) {
  const std::string Checks = Settings.Checks.value_or("");
  const GlobList Globs(Checks);
  std::vector<const Rule *> Enabled;
  copy_if(Rules, std::back_inserter(Enabled),
          [&](const Rule *R) { return Globs.contains(R->info().Name); });
  return Enabled;
}

std::string unknownRule(StringRef Name, RuleList Rules) {
  std::vector<std::string> Names;
  for (const Rule *R : Rules)
    Names.push_back(R->info().Name.str());
  const std::string Hint = suggestion(Name.trim('*'), Names);
  return ("no rule matches '" + Name + "'" +
          (Hint.empty() ? "; --list-checks --checks='*' names them all" : Hint))
      .str();
}

} // namespace cudatidy
