#include "frontend/StandIns.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Walks until it meets a reference to something that a stand-in reaches.
class References : public ConstDynamicRecursiveASTVisitor {
public:
  explicit References(StandIns &Values) : Values(Values) {}

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    return !Values.reachUseOf(*Use->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *Use) override {
    return !Values.reachUseOf(*Use->getMemberDecl());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *Use) override {
    return !Values.reachUseOf(*Use->getConstructor());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Written) override {
    return !Values.reach(*Written.getDecl());
  }
  bool VisitRecordTypeLoc(RecordTypeLoc Written) override {
    return !Values.reachLayout(*Written.getDecl());
  }

private:
  StandIns &Values;
};

bool lostItsValue(const VarDecl &Var) {
  if (const Expr *Value = Var.getInit())
    return Var.isConstexpr() && isa<ImplicitValueInitExpr>(Value);
  // Outside functions, Clang leaves no trace of an initialiser with an error.
  if (!Var.isFileVarDecl() || Var.getTemplateInstantiationPattern())
    return false;
  const ASTContext &Context = Var.getASTContext();
  const std::optional<Token> Next = Lexer::findNextToken(
      Context.getSourceManager().getSpellingLoc(Var.getEndLoc()),
      Context.getSourceManager(), Context.getLangOpts());
  return Var.isConstexpr() || (Next && Next->isOneOf(tok::equal, tok::l_brace));
}

} // namespace

bool StandIns::isStandIn(const Decl &D) const {
  if (Log.Uncertain.touches(D))
    return true;
  if (const auto *Var = dyn_cast<VarDecl>(&D))
    return lostItsValue(*Var);
  if (const auto *Function = dyn_cast<FunctionDecl>(&D))
    return Function->isConstexpr() && Log.damages(*Function);
  if (!isa<EnumConstantDecl>(D))
    return false;
  const auto *Enum = cast<EnumDecl>(D.getDeclContext());
  if (const EnumDecl *Pattern = Enum->getTemplateInstantiationPattern())
    Enum = Pattern;
  return Log.hasErrorIn(*Enum);
}

bool StandIns::reach(const Decl &D) {
  if (Log.Errors.empty() || !Place::of(D).isUserCode())
    return false;
  if (const auto [Found, IsNew] = Known.try_emplace(&D, false); !IsNew)
    return Found->second;
  const bool Reached = isStandIn(D) || !References(*this).TraverseDecl(&D);
  return Known[&D] = Reached;
}

bool StandIns::reachLayout(const RecordDecl &Record) {
  const RecordDecl &Definition = *Record.getDefinitionOrSelf();
  return !Log.Errors.empty() &&
         (Log.Uncertain.touches(Definition) ||
          llvm::any_of(Definition.fields(),
                       [&](const FieldDecl *Field) { return reach(*Field); }));
}

bool StandIns::reachUseOf(const ValueDecl &Named) {
  // Other functions are not folded: a call of a broken one is to unknown code.
  const auto *Function = dyn_cast<FunctionDecl>(&Named);
  if (!Function)
    return reach(Named);
  const FunctionDecl *Definition = Function->getDefinition();
  return Function->isConstexpr() && reach(Definition ? *Definition : Named);
}

bool StandIns::reachArguments(const DeclRefExpr &Use) {
  return !Log.Errors.empty() &&
         llvm::any_of(Use.template_arguments(),
                      [&](const TemplateArgumentLoc &Argument) {
                        return !References(*this).TraverseTemplateArgumentLoc(
                            Argument);
                      });
}

} // namespace cudatidy
