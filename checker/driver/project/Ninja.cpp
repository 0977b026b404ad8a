// Reads a Ninja file for its commands. Asking Ninja might regenerate the file,
// which would run the project's build.
#include "driver/project/BuildLog.h"

#include "driver/project/Database.h"
#include "findings/Wording.h"
#include "frontend/SourceFiles.h"
#include "frontend/command/CommandLine.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

using Variables = StringMap<std::string>;
using Lookup = function_ref<std::string(StringRef)>;

constexpr unsigned DeepestNesting = 16;
/// Files that each include the next one twice would never end.
constexpr size_t MostFiles = 50'000;
/// Variables can double at each line.
constexpr size_t LongestValue = 1 << 20;

std::string expand(StringRef Text, Lookup ValueOf) {
  std::string Result;
  while (!Text.empty() && Result.size() < LongestValue) {
    const auto [Before, After] = Text.split('$');
    Result += Before;
    Text = After;
    StringRef Name = Text.take_while(
        [](char C) { return isAlnum(C) || C == '_' || C == '-'; });
    Text = Text.substr(Name.size());
    if (Name.empty() && Text.consume_front("{"))
      std::tie(Name, Text) = Text.split('}');
    Result += Name.empty() ? Text.take_front().str() : ValueOf(Name);
    Text = Text.substr(Name.empty() ? 1 : 0);
  }
  return Result;
}

/// \p Text up to the first of \p Stops that no `$` escapes, which is left.
StringRef takeUntil(StringRef &Text, StringRef Stops) {
  size_t I = 0;
  while (I < Text.size() && !Stops.contains(Text[I]))
    I += Text[I] == '$' ? 2 : 1;
  return std::exchange(Text, Text.substr(I)).take_front(I);
}

/// \p Word, quoted only if it must be: a rule may put it in quotes of its own.
std::string forShell(StringRef Word) {
  if (all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("_+-./").contains(C);
      }))
    return Word.str();
  return "'" + join(split(Word, '\''), R"('\'')") + "'";
}

/// The explicit paths of \p List, for a shell.
std::string pathsIn(StringRef List, Lookup ValueOf) {
  std::vector<std::string> Paths;
  for (List = takeUntil(List, "|").ltrim(); !List.empty(); List = List.ltrim())
    Paths.push_back(forShell(expand(takeUntil(List, " "), ValueOf)));
  return join(Paths, " ");
}

/// A line, with the indented ones after it.
struct Statement {
  std::string Head;
  std::vector<std::string> Bindings;
};

std::vector<Statement> statementsOf(StringRef Text) {
  std::vector<Statement> All;
  std::string *Open = nullptr;
  for (StringRef Line : split(Text, '\n')) {
    Line.consume_back("\r");
    if (!Open && (Line.trim().empty() || Line.ltrim().starts_with("#")))
      continue;
    if (!Open)
      Open = isSpace(Line.front()) && !All.empty()
                 ? &All.back().Bindings.emplace_back()
                 : &All.emplace_back().Head;
    const bool Continues = (Line.size() - Line.rtrim('$').size()) % 2 == 1;
    *Open += Line.drop_back(Continues ? 1 : 0).ltrim();
    Open = Continues ? Open : nullptr;
  }
  return All;
}

std::pair<StringRef, StringRef> bindingIn(StringRef Line) {
  const auto [Name, Value] = Line.split('=');
  return {Name.trim(), Value.ltrim()};
}

/// A file's variables and rules. A `subninja` has its own, under its parent's.
struct Scope {
  const Scope *Parent = nullptr;
  Variables Values;
  StringMap<Variables> Rules;

  [[nodiscard]] std::string valueOf(StringRef Name) const {
    return Parent && !Values.contains(Name) ? Parent->valueOf(Name)
                                            : Values.lookup(Name);
  }
  [[nodiscard]] const Variables *ruleNamed(StringRef Name) const {
    if (const auto Found = Rules.find(Name); Found != Rules.end())
      return &Found->second;
    return Parent ? Parent->ruleNamed(Name) : nullptr;
  }
};

/// A `build` statement. Its rule is expanded once all files are read, so it
/// sees the last value of each variable.
class Step {
public:
  Step(StringRef Line, ArrayRef<std::string> Bindings, const Scope &In)
      : In(&In) {
    const StringRef Outputs = takeUntil(Line, ":");
    const auto [RuleName, Inputs] = Line.substr(1).ltrim().split(' ');
    Rule = In.ruleNamed(RuleName);
    for (const auto [Name, Value] : map_range(Bindings, bindingIn))
      Own[Name] = expand(Value, [&](StringRef N) { return In.valueOf(N); });
    auto InStep = [&](StringRef Name) {
      return Own.contains(Name) ? Own.lookup(Name) : In.valueOf(Name);
    };
    Own["in"] = Own["in_newline"] = pathsIn(Inputs, InStep);
    Own["out"] = pathsIn(Outputs, InStep);
  }

  /// With the content of the response file, which is there only while the
  /// command runs, in place of its name.
  std::string command() {
    std::string Text = valueOf("command");
    const std::string File = valueOf("rspfile");
    if (File.empty())
      return Text;
    const std::string Content =
        join(map_range(splitWords(valueOf("rspfile_content")), forShell), " ");
    for (const StringRef Option :
         {"@", "--options-file ", "--options-file=", "-optf ", "-optf="})
      for (const std::string &Name : {File, '"' + File + '"'})
        if (const size_t At = Text.find(Option.str() + Name);
            At != std::string::npos)
          Text.replace(At, Option.size() + Name.size(), Content);
    return Text;
  }

private:
  /// A rule's variables may use each other; each is worked out once.
  std::string valueOf(StringRef Name, unsigned Depth = 0) {
    const bool IsInRule = Rule && Rule->contains(Name);
    if (IsInRule && !Own.contains(Name) && Depth < DeepestNesting)
      Own[Name] = expand(Rule->lookup(Name),
                         [&](StringRef N) { return valueOf(N, Depth + 1); });
    return Own.contains(Name) ? Own.lookup(Name) : In->valueOf(Name);
  }

  const Scope *In;
  const Variables *Rule;
  Variables Own;
};

class Reader {
public:
  explicit Reader(StringRef Folder) : Folder(Folder) {}

  Error read(const std::string &Path, Scope &In) {
    const auto Content = readSource(Path);
    if (!Content)
      return createStringError(displayPath(Path) + ": " +
                               Content.getError().message());
    if (is_contained(Open, Path))
      return createStringError(displayPath(Path) + " is included by itself");
    if (++Files > MostFiles || Open.size() > DeepestNesting)
      return createStringError(formatv(
          "it includes more than {0} files, or nests them more than {1} deep",
          MostFiles, DeepestNesting));
    Open.push_back(Path);
    for (const Statement &S : statementsOf((*Content)->getBuffer()))
      if (Error Failure = add(S, In))
        return Failure;
    Open.pop_back();
    return Error::success();
  }

  std::vector<Step> Steps;

private:
  Error add(const Statement &S, Scope &In) {
    auto InScope = [&](StringRef Name) { return In.valueOf(Name); };
    const auto [Keyword, Rest] = StringRef(S.Head).split(' ');
    if (Keyword == "include" || Keyword == "subninja")
      return read(realPath(expand(Rest.trim(), InScope), Folder),
                  Keyword == "include" ? In : Scopes.emplace_back(Scope{&In}));
    if (Keyword == "rule") {
      for (const auto [Name, Value] : map_range(S.Bindings, bindingIn))
        In.Rules[Rest.trim()][Name] = Value;
    } else if (Keyword == "build") {
      Steps.emplace_back(Rest, S.Bindings, In);
    } else if (StringRef(S.Head).contains('=')) {
      const auto [Name, Value] = bindingIn(S.Head);
      In.Values[Name] = expand(Value, InScope);
    }
    return Error::success();
  }

  std::string Folder;
  std::deque<Scope> Scopes;
  std::vector<std::string> Open;
  size_t Files = 0;
};

} // namespace

Expected<std::string> ninjaAsLog(StringRef Path) {
  Reader All(sys::path::parent_path(Path));
  Scope Top;
  if (Error Failure = All.read(Path.str(), Top))
    return Failure;
  std::string Log;
  for (Step &S : All.Steps)
    Log += S.command() + "\n";
  return Log;
}

} // namespace cudatidy
