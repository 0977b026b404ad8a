#include "evaluator/library/rows/Rows.h"

#include "evaluator/library/Summaries.h"
#include "evaluator/library/rows/RowCall.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cudatidy {
namespace {

using Kind = Phrase::Kind;

void forEachPhrase(const Phrase &P,
                   llvm::function_ref<void(const Phrase &)> Visit) {
  Visit(P);
  for (const Phrase &Part : P.Parts)
    forEachPhrase(Part, Visit);
}

const llvm::StringMap<SmallVector<FoundRow, 1>> &rowsByName() {
  static const auto Table = [] {
    llvm::StringMap<SmallVector<FoundRow, 1>> All;
    for (const RowSet &Set : allRows())
      for (const Row &Each : Set.Rows)
        for (const std::string &Name : expandNames(Each.Names))
          All[Name].push_back({Each, Set.Of});
    return All;
  }();
  return Table;
}

bool fits(const Row &Candidate, const FunctionDecl &Callee) {
  llvm::StringSet<> Known = {"this", "result", "none"};
  SmallVector<StringRef, 8> Listed;
  llvm::SplitString(Candidate.Parameters, Listed);
  for (const auto [I, Name] : llvm::enumerate(Listed)) {
    if (I >= Callee.getNumParams() && !Name.starts_with("?"))
      return false;
    Known.insert(Name.ltrim('?'));
  }
  if (!Listed.empty() && Listed.size() < Callee.getNumParams())
    return false;
  for (const FunctionDecl *Declaration : Callee.redecls())
    for (const ParmVarDecl *Parameter : Declaration->parameters())
      Known.insert(Parameter->getName());
  bool Fits = true;
  forEachPhrase(scriptOf(Candidate.Does), [&](const Phrase &P) {
    if (P.Is == Kind::For)
      Known.insert(P.Word);
    else if (P.Is == Kind::Assignment && P.Parts[0].Is == Kind::Name)
      Known.insert(P.Parts[0].Word);
    else if (P.Is == Kind::Name)
      Fits &= Known.contains(P.Word) ||
              constantNamed(P.Word, Callee.getASTContext());
  });
  return Fits;
}

/// Whether \p Name is that of \p Callee, with any of its scopes.
bool isCalled(const FunctionDecl &Callee, StringRef Name) {
  std::string Full = Callee.getNameAsString();
  for (const DeclContext *In = Callee.getDeclContext();
       In && Full != Name && Name.ends_with(Full); In = In->getParent())
    if (const auto *Scope = dyn_cast<NamedDecl>(In);
        Scope && !In->isInlineNamespace())
      Full.insert(0, Scope->getNameAsString() + "::");
  return Full == Name;
}

} // namespace

ArrayRef<RowSet> allRows() {
  static const std::array All = {
      runtimeRows(), graphRows(),     blasRows(),   mathLibraryRows(),
      networkRows(), frameworkRows(), thrustRows(), cubRows()};
  return All;
}

std::vector<std::string> expandNames(StringRef Names) {
  SmallVector<StringRef, 8> Patterns;
  llvm::SplitString(Names, Patterns);
  std::vector<std::string> All;
  for (const StringRef Pattern : Patterns) {
    const auto [Head, Rest] = Pattern.split('{');
    const auto [Choices, Tail] = Rest.split('}');
    if (Rest.empty())
      All.push_back(Pattern.str());
    else
      for (const StringRef Choice : llvm::split(Choices, ','))
        llvm::append_range(All, expandNames((Head + Choice + Tail).str()));
  }
  return All;
}

const Phrase &scriptOf(StringRef Does) {
  static llvm::StringMap<Phrase> Parsed;
  const auto [Known, IsNew] = Parsed.try_emplace(Does);
  if (IsNew)
    Known->second = llvm::cantFail(parseScript(Known->first()));
  return Known->second;
}

const Shorthand *findShorthand(StringRef Name) {
  for (const RowSet &Set : allRows())
    for (const Shorthand &Each : Set.Shorthands)
      if (Each.Name == Name)
        return &Each;
  return nullptr;
}

llvm::Error checkScript(StringRef Does) {
  llvm::Expected<Phrase> Script = parseScript(Does);
  if (!Script)
    return Script.takeError();
  std::string Mistake;
  forEachPhrase(*Script, [&](const Phrase &P) {
    if (P.Is != Kind::Call || !Mistake.empty() || findShorthand(P.Word))
      return;
    const Verb *Named = findVerb(P.Word);
    if (!Named)
      Mistake = "'" + P.Word.str() + "' is not a term of the table";
    else if (P.Parts.size() < Named->Least)
      Mistake = llvm::formatv("'{0}' takes {1} or more arguments", P.Word,
                              Named->Least);
  });
  return Mistake.empty() ? llvm::Error::success()
                         : llvm::createStringError(Mistake);
}

std::optional<FoundRow> findRow(const FunctionDecl &Callee,
                                ArrayRef<DescribedFunction> Described,
                                bool BuiltIn) {
  for (const DescribedFunction &Own : Described)
    if (const Row Candidate = {Own.Name, {}, Own.Does};
        isCalled(Callee, Own.Name) && fits(Candidate, Callee))
      return FoundRow{Candidate, Vendor::Project};
  if (!BuiltIn)
    return std::nullopt;
  for (const std::string &Key : keysOf(Callee))
    for (const FoundRow &Candidate : rowsByName().lookup(Key))
      if (fits(Candidate.Is, Callee))
        return Candidate;
  return std::nullopt;
}

bool followRow(Evaluator &E, Call &C) {
  const std::optional<FoundRow> Found = findRow(*C.Callee, E.run().Described);
  if (!Found || C.Values.size() < C.Callee->getNumParams())
    return false;
  if (Found->Of == Vendor::Project)
    E.noteMatched(Found->Is.Names);
  // A kernel may call the runtime too, but its queries are all that is
  // followed.
  if (E.onDevice())
    return Found->Is.Does == "answers()" && query(E, C);
  RowCall Running(E, C, *Found);
  if (Found->Of == Vendor::Thrust)
    return followThrust(Running);
  if (Found->Of == Vendor::Cub)
    return followCub(Running);
  Running.run();
  Running.finish();
  return true;
}

} // namespace cudatidy
