// A project's rows for its macros, such as those that check a condition.
#include "evaluator/library/Library.h"
#include "evaluator/library/rows/RowCall.h"
#include "syntax/Syntax.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudatidy {
namespace {

/// One use of a macro.
class Expansion {
public:
  Expansion(const ASTContext &Context, SourceLocation InBody)
      : Context(Context), Sources(Context.getSourceManager()),
        Use(Sources.getImmediateExpansionRange(InBody).getBegin()) {}

  /// Where the macro's body names the parameter that the token at \p At was
  /// given for; invalid if it is from no argument.
  [[nodiscard]] SourceLocation parameterAt(SourceLocation At) const {
    for (SourceLocation Named; Sources.isMacroArgExpansion(At, &Named);
         At = Sources.getImmediateSpellingLoc(At))
      if (Sources.getImmediateExpansionRange(Named).getBegin() == Use)
        return Named;
    return {};
  }

  /// Whether the token at \p At comes from this use.
  [[nodiscard]] bool covers(SourceLocation At) const {
    for (; At.isMacroID(); At = Sources.getImmediateMacroCallerLoc(At))
      if (!Sources.isMacroArgExpansion(At) &&
          Sources.getImmediateExpansionRange(At).getBegin() == Use)
        return true;
    return false;
  }

  /// Evaluates each argument where \p S first has the whole of it.
  void bindArguments(const Stmt &S, RowCall &Running) const {
    forEachStmt(&S, Context, Walk::Written, [&](const Stmt &Part) {
      const SourceLocation Named = parameterAt(Part.getBeginLoc());
      SmallString<32> Buffer;
      if (isa<Expr>(Part) && Named.isValid() &&
          Named == parameterAt(Part.getEndLoc()))
        Running.bind(Lexer::getSpelling(Sources.getSpellingLoc(Named), Buffer,
                                        Sources, Context.getLangOpts()),
                     cast<Expr>(Part));
    });
  }

private:
  const ASTContext &Context;
  const SourceManager &Sources;
  SourceLocation Use;
};

} // namespace

bool followMacro(Evaluator &E, const Stmt &S) {
  if (E.run().Described.empty() || E.onDevice())
    return false;
  const ASTContext &Context = E.context();
  const SourceManager &Sources = Context.getSourceManager();
  for (SourceLocation At = S.getBeginLoc(); At.isMacroID();
       At = Sources.getImmediateMacroCallerLoc(At)) {
    if (Sources.isMacroArgExpansion(At))
      continue;
    const StringRef Name =
        Lexer::getImmediateMacroName(At, Sources, Context.getLangOpts());
    const auto *Own =
        llvm::find_if(E.run().Described, [&](const DescribedFunction &Each) {
          return Each.Name == Name;
        });
    const Expansion Macro(Context, At);
    // A macro that is an operand is not the statement. One that a message is
    // streamed to is.
    if (Own == E.run().Described.end() ||
        (isa<BinaryOperator>(S) && !Macro.covers(S.getEndLoc())))
      continue;
    E.noteMatched(Name);
    Call Nothing = {.Site = dyn_cast<Expr>(&S), .ResultType = Context.VoidTy};
    RowCall Running(E, Nothing, {{Own->Name, {}, Own->Does}, Vendor::Project});
    Macro.bindArguments(S, Running);
    Running.run();
    Running.finish();
    return true;
  }
  return false;
}

} // namespace cudatidy
