#include "frontend/Instances.h"

#include "frontend/Collector.h"
#include "frontend/CudaDecls.h"
#include "frontend/Session.h"

#include "clang/AST/DeclContextInternals.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy {
namespace {

std::vector<Decl *> declarationsOf(const Session &S) {
  std::vector<Decl *> Found;
  llvm::copy_if(ArrayRef(S.Roots).take_front(S.PrecompiledRoots),
                std::back_inserter(Found),
                [](const Decl *D) { return !isInstance(*D); });
  for (Decl *D :
       S.Clang.getASTContext().getTranslationUnitDecl()->noload_decls())
    if (!D->isFromASTFile())
      addMembersOf(*D, Found);
  return Found;
}

/// The function templates that the project defines outside classes.
std::vector<const FunctionTemplateDecl *>
functionTemplatesOf(const Session &S) {
  std::vector<const FunctionTemplateDecl *> Found;
  for (const Decl *D : declarationsOf(S))
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D);
        Template && Template->isThisDeclarationADefinition() &&
        !Template->isCXXClassMember())
      Found.push_back(Template);
  return Found;
}

const Session &sessionOf(const View &V) {
  return *static_cast<const Session *>(V.Owner.get());
}

/// Calls \p Visit for each of \p Wanted and each template that it names, with
/// the name of a variable for it.
void forEachWanted(
    ArrayRef<std::string> Wanted, const Session &S,
    llvm::function_ref<void(StringRef, const FunctionTemplateDecl &,
                            const std::string &)>
        Visit) {
  if (Wanted.empty())
    return;
  const auto Templates = functionTemplatesOf(S);
  for (const auto [Index, Text] : llvm::enumerate(Wanted)) {
    const std::string Name =
        "::" + StringRef(Text).split('<').first.trim().ltrim(':').str();
    llvm::SmallPtrSet<const DeclContext *, 2> Scopes;
    for (const FunctionTemplateDecl *Template : Templates)
      if (StringRef("::" + Template->getQualifiedNameAsString())
              .ends_with(Name) &&
          Scopes
              .insert(
                  Template->getDeclContext()->getEnclosingNamespaceContext())
              .second)
        Visit(Text, *Template, "__cuda_tidy_instance_" + std::to_string(Index));
  }
}

bool launches(const Stmt *S) {
  return S &&
         (isa<CUDAKernelCallExpr>(S) || llvm::any_of(S->children(), launches));
}

/// One way to choose a template's arguments. The numbers stand in different
/// relations in each, so that a fault which comes of a relation is not in all.
struct Trial {
  enum class Type : uint8_t { Float, Half, Double, Int };

  Type Types;
  std::array<int64_t, 6> Numbers; ///< In turn, and then again.
  unsigned Choice;                ///< Of a flag, or among enumerators.
};

constexpr auto Trials = std::to_array<Trial>({
    {Trial::Type::Float, {64, 64, 64, 64, 64, 64}, 0},
    {Trial::Type::Half, {128, 64, 16, 8, 4, 2}, 1},
    {Trial::Type::Double, {64, 256, 128, 4, 64, 8}, 0},
    {Trial::Type::Int, {256, 128, 1, 128, 2, 32}, 1},
    // For templates that refuse most of those.
    {Trial::Type::Float, {256, 8, 4, 2, 1, 1}, 1},
    {Trial::Type::Float, {128, 128, 128, 128, 128, 128}, 0},
    {Trial::Type::Float, {32, 32, 32, 32, 32, 32}, 0},
    {Trial::Type::Half, {16, 16, 16, 16, 16, 16}, 1},
    {Trial::Type::Float, {4, 4, 4, 4, 4, 4}, 0},
    {Trial::Type::Int, {1, 1, 1, 1, 1, 1}, 0},
});
constexpr size_t MostGuesses = 7;

class Guesser {
public:
  Guesser(Session &S, View &Result)
      : IsHidden(S.IsHidden), Log(S.Log), Semantics(S.Clang.getSema()),
        Context(Semantics.Context), Roots(S.Roots), Result(Result),
        Reader(Semantics.PP, Semantics, /*SkipFunctionBodies=*/false) {
    // Clang declares its built-in functions in the file's scope when they are
    // first needed, and that scope has ended with the parse.
    Reader.EnterScope(Scope::DeclScope);
    Reader.getCurScope()->setEntity(Context.getTranslationUnitDecl());
    Semantics.TUScope = Reader.getCurScope();
  }
  Guesser(const Guesser &) = delete;
  Guesser &operator=(const Guesser &) = delete;
  ~Guesser() { Semantics.TUScope = nullptr; }

  std::vector<const FunctionDecl *> guess(FunctionTemplateDecl &Template) {
    llvm::SmallSetVector<const FunctionDecl *, MostGuesses> Made;
    bool GuessesNumber = false;
    for (const Trial &Each : Trials) {
      TemplateArgumentListInfo Arguments(Template.getLocation(),
                                         Template.getLocation());
      if (Made.size() == MostGuesses ||
          !choose(Template, Each, Arguments, GuessesNumber))
        break;
      if (const FunctionDecl *Instance = instantiate(Template, Arguments))
        Made.insert(Instance);
    }
    // One instance cannot tell a fault from an unsuitable number.
    if (GuessesNumber && Made.size() == 1)
      return {};
    return {Made.begin(), Made.end()};
  }

private:
  [[nodiscard]] QualType typeOf(Trial::Type Wanted) const {
    if (Wanted != Trial::Type::Half)
      return Wanted == Trial::Type::Float    ? Context.FloatTy
             : Wanted == Trial::Type::Double ? Context.DoubleTy
                                             : Context.IntTy;
    for (const NamedDecl *Found : Context.getTranslationUnitDecl()->lookup(
             &Context.Idents.get("__half")))
      if (const auto *Class = dyn_cast<CXXRecordDecl>(Found);
          Class && Class->hasDefinition() &&
          !(IsHidden && IsHidden(*Class->getDefinition())))
        return Context.getCanonicalTagType(Class);
    return Context.ShortTy;
  }

  /// Says whether every parameter is of a kind that can be guessed.
  bool choose(const FunctionTemplateDecl &Template, const Trial &How,
              TemplateArgumentListInfo &Arguments, bool &GuessesNumber) const {
    const TemplateParameterList &Parameters = *Template.getTemplateParameters();
    size_t Numbers = 0;
    for (const NamedDecl *Parameter : Parameters.asArray().take_front(
             Parameters.getMinRequiredArguments())) {
      TemplateArgument Argument(typeOf(How.Types));
      QualType Type;
      if (const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter)) {
        Type = Value->getType()->isDependentType() ? Context.IntTy
                                                   : Value->getType();
        if (!Type->isIntegralOrEnumerationType())
          return false;
        int64_t Number = How.Choice;
        if (const EnumDecl *Enum = Type->getAsEnumDecl()) {
          for (const auto [Index, Named] : llvm::enumerate(Enum->enumerators()))
            Number = Index <= How.Choice ? Named->getInitVal().getExtValue()
                                         : Number;
        } else if (!Type->isBooleanType()) {
          Number = How.Numbers[Numbers++ % How.Numbers.size()];
          GuessesNumber = true;
        }
        Argument = {Context, Context.MakeIntValue(Number, Type), Type};
      } else if (!isa<TemplateTypeParmDecl>(Parameter)) {
        return false;
      }
      Arguments.addArgument(Semantics.getTrivialTemplateArgumentLoc(
          Argument, Type, Template.getLocation()));
    }
    return true;
  }

  /// Null if it does not compile.
  const FunctionDecl *instantiate(FunctionTemplateDecl &Template,
                                  TemplateArgumentListInfo &Arguments) {
    const SourceLocation At = Template.getLocation();
    const size_t FirstRoot = Roots.size();
    for (; Hidden < FirstRoot; ++Hidden)
      hideExternArrays(*Roots[Hidden]);
    Log.clear();
    FunctionDecl *Instance = nullptr;
    sema::TemplateDeductionInfo Info(At);
    if (Semantics.DeduceTemplateArguments(&Template, &Arguments, Instance, Info,
                                          /*IsAddressOfFunction=*/true) !=
        TemplateDeductionResult::Success)
      return nullptr;
    if (const auto Known = Tried.find(Instance); Known != Tried.end())
      return Known->second ? Instance : nullptr;
    Semantics.MarkFunctionReferenced(At, Instance);
    Semantics.InstantiateFunctionDefinition(At, Instance, /*Recursive=*/true);
    Semantics.PerformPendingInstantiations();
    View Scratch = {.Context = &Context, .Archs = Result.Archs};
    collect(ArrayRef(Roots).drop_front(FirstRoot), Log, Scratch);
    // Clang says only once what is wrong with a helper that instances share.
    Result.Broken.insert_range(Scratch.Broken);
    Tried[Instance] = Scratch.Errors.empty() && Instance->hasBody() &&
                      !Instance->isInvalidDecl();
    return Tried[Instance] ? Instance : nullptr;
  }

  std::function<bool(const Decl &)> IsHidden;
  ErrorLog &Log;
  Sema &Semantics;
  ASTContext &Context;
  const std::vector<Decl *> &Roots;
  View &Result;
  Parser Reader;
  llvm::DenseMap<const FunctionDecl *, bool> Tried;
  size_t Hidden = 0; ///< So many of the roots have had their arrays hidden.
};

} // namespace

std::vector<Decl *> declarationsOf(const View &V) {
  return declarationsOf(sessionOf(V));
}

bool leadsToKernel(const FunctionTemplateDecl &Template) {
  return executionOf(*Template.getTemplatedDecl()) == Execution::Kernel ||
         launches(Template.getTemplatedDecl()->getBody());
}

std::vector<const FunctionTemplateDecl *> kernelTemplatesOf(const View &V) {
  std::vector<const FunctionTemplateDecl *> Found =
      functionTemplatesOf(sessionOf(V));
  llvm::erase_if(Found, [](const FunctionTemplateDecl *Template) {
    return executionOf(*Template->getTemplatedDecl()) != Execution::Kernel;
  });
  return Found;
}

std::string instantiationsOf(ArrayRef<std::string> Wanted, const Session &S) {
  std::string Code;
  forEachWanted(Wanted, S,
                [&](StringRef Text, const FunctionTemplateDecl &Template,
                    const std::string &Variable) {
                  // Its arguments are looked up from where the template is.
                  std::string Line = llvm::formatv(
                      "static auto *const {0} = &{1}<{2};", Variable,
                      Template.getName(), Text.split('<').second);
                  for (const DeclContext *In = Template.getDeclContext(); In;
                       In = In->getParent())
                    if (const auto *Space = dyn_cast<NamespaceDecl>(In))
                      Line = llvm::formatv("{0}namespace {1} {{ {2} }",
                                           Space->isInline() ? "inline " : "",
                                           Space->getName(), Line);
                  Code += Line;
                });
  return Code;
}

std::vector<View::Instance> instancesOf(ArrayRef<std::string> Wanted,
                                        const Session &S) {
  const ASTContext &Context = S.Clang.getASTContext();
  std::vector<View::Instance> Made;
  forEachWanted(
      Wanted, S,
      [&](StringRef Text, const FunctionTemplateDecl &Template,
          const std::string &Variable) {
        for (const NamedDecl *Found :
             Template.getDeclContext()->getEnclosingNamespaceContext()->lookup(
                 &Context.Idents.get(Variable))) {
          const Expr *Init = cast<VarDecl>(Found)->getInit();
          const auto *Function = dyn_cast_if_present<FunctionDecl>(
              Init ? Init->getReferencedDeclOfCallee() : nullptr);
          Made.push_back(
              {Text.str(), Function ? Function->getDefinition() : nullptr});
        }
      });
  return Made;
}

void hideExternArrays(const Decl &Made) {
  const auto *Function = dyn_cast<FunctionDecl>(&Made);
  if (!Function || !Function->isTemplateInstantiation())
    return;
  for (Decl *Local : Function->decls())
    if (auto *Var = dyn_cast<VarDecl>(Local); Var && Var->isLocalExternDecl())
      for (DeclContext *In = Var->getDeclContext(); In;
           In = In->isInlineNamespace() || In->isTransparentContext()
                    ? In->getParent()
                    : nullptr)
        if (StoredDeclsMap *Names = In->getPrimaryContext()->getLookupPtr())
          if (const auto Known = Names->find(Var->getDeclName());
              Known != Names->end() && !Known->second.isNull())
            Known->second.remove(Var);
}

void guessInstances(Session &S, ArrayRef<std::string> Files, View &Result) {
  // What did not parse may be the code that makes an instance.
  const bool IsWhole = Result.Errors.empty() && S.Log.Uncertain.empty();
  const SourceManager &Sources = S.Clang.getSourceManager();
  auto IsAskedFor = [&](const Decl &D) {
    const OptionalFileEntryRef File = Sources.getFileEntryRefForID(
        Sources.getFileID(Sources.getExpansionLoc(D.getLocation())));
    return File && llvm::is_contained(
                       Files, Sources.getFileManager().getCanonicalName(*File));
  };
  // A recursion that a guess makes endless must not stop the next guess.
  S.Clang.getDiagnostics().setFatalsAsError(true);
  const llvm::SaveAndRestore<const Sema *> Watch(S.Log.Semantics,
                                                 &S.Clang.getSema());
  S.Log.OnDiagnostic = nullptr;
  for (const FunctionTemplateDecl *Template : functionTemplatesOf(S))
    if (llvm::none_of(Template->specializations(),
                      [](const FunctionDecl *F) { return F->hasBody(); }) &&
        leadsToKernel(*Template))
      Result.UnusedTemplates.push_back({Template});
  std::optional<Guesser> Guesses;
  for (View::Unused &Each : Result.UnusedTemplates) {
    if (!IsWhole || !IsAskedFor(*Each.Template))
      continue;
    if (!Guesses)
      Guesses.emplace(S, Result);
    Each.Guesses =
        Guesses->guess(*const_cast<FunctionTemplateDecl *>(Each.Template));
  }
}

} // namespace cudatidy
