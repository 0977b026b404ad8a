// Reads a Ninja file for its commands. Asking Ninja might regenerate the file,
// which would run the project's build.
#include "driver/project/BuildLog.h"

#include "driver/project/Database.h"
#include "findings/Wording.h"
#include "frontend/SourceFiles.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

using Variables = StringMap<std::string>;
using Lookup = function_ref<std::string(StringRef)>;

constexpr unsigned DeepestNesting = 16;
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

/// The explicit paths of \p List, quoted for a shell.
std::string pathsIn(StringRef List, Lookup ValueOf) {
  std::string Result;
  for (List = takeUntil(List, "|").ltrim(); !List.empty(); List = List.ltrim())
    Result +=
        " '" +
        join(split(expand(takeUntil(List, " "), ValueOf), '\''), R"('\'')") +
        "'";
  return StringRef(Result).ltrim().str();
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

class Reader {
public:
  explicit Reader(StringRef Folder) : Folder(Folder) {}

  Error read(const std::string &Path, Variables &Scope) {
    const auto Content = readSource(Path);
    if (!Content)
      return createStringError(displayPath(Path) + ": " +
                               Content.getError().message());
    if (!Seen.insert(Path).second)
      return createStringError(displayPath(Path) +
                               " is included twice, or by itself");
    auto InScope = [&](StringRef Name) { return Scope.lookup(Name); };
    for (const Statement &S : statementsOf((*Content)->getBuffer())) {
      const auto [Keyword, Rest] = StringRef(S.Head).split(' ');
      if (Keyword == "rule") {
        for (const auto [Name, Value] : map_range(S.Bindings, bindingIn))
          Rules[Rest.trim()][Name] = Value;
      } else if (Keyword == "build") {
        addStep(Rest, S.Bindings, Scope);
      } else if (Keyword == "include" || Keyword == "subninja") {
        Variables Own = Scope;
        if (Error Failure = read(realPath(expand(Rest.trim(), InScope), Folder),
                                 Keyword == "include" ? Scope : Own))
          return Failure;
      } else if (const auto [Name, Value] = bindingIn(S.Head);
                 StringRef(S.Head).contains('=')) {
        Scope[Name] = expand(Value, InScope);
      }
    }
    return Error::success();
  }

  std::string Log;

private:
  void addStep(StringRef Line, ArrayRef<std::string> Bindings,
               const Variables &Scope) {
    const StringRef Outputs = takeUntil(Line, ":");
    const auto [RuleName, Inputs] = Line.substr(1).ltrim().split(' ');
    const Variables &Rule = Rules[RuleName];
    Variables Own;
    auto InStep = [&](StringRef Name) {
      return Own.contains(Name) ? Own.lookup(Name) : Scope.lookup(Name);
    };
    for (const auto [Name, Value] : map_range(Bindings, bindingIn))
      Own[Name] = expand(Value, InStep);
    Own["in"] = pathsIn(Inputs, InStep);
    Own["out"] = pathsIn(Outputs, InStep);
    // A rule's variables may use each other; each is worked out once.
    unsigned Depth = 0;
    const std::function<std::string(StringRef)> InRule = [&](StringRef Name) {
      if (!Own.contains(Name) && Rule.contains(Name) &&
          Depth < DeepestNesting) {
        ++Depth;
        Own[Name] = expand(Rule.lookup(Name), InRule);
        --Depth;
      }
      return InStep(Name);
    };
    Log += InRule("command") + "\n";
  }

  std::string Folder;
  StringMap<Variables> Rules;
  StringSet<> Seen;
};

} // namespace

Expected<std::string> ninjaAsLog(StringRef Path) {
  Reader All(sys::path::parent_path(Path));
  Variables Scope;
  if (Error Failure = All.read(Path.str(), Scope))
    return Failure;
  return std::move(All.Log);
}

} // namespace cudatidy
