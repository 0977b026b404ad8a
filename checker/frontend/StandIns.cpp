#include "frontend/StandIns.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Walks until it meets a reference to something that a stand-in reaches.
class References : public ConstDynamicRecursiveASTVisitor {
public:
  explicit References(StandIns &Values) : Values(Values) {}

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    return !Values.reach(*Use);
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

} // namespace

bool StandIns::isStandIn(const Decl &D) const {
  if (Log.Uncertain.touches(D))
    return true;
  if (const auto *Var = dyn_cast<VarDecl>(&D))
    return Var->isConstexpr() &&
           isa_and_present<ImplicitValueInitExpr>(Var->getInit());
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

bool StandIns::reach(const DeclRefExpr &Use) {
  // Other functions are not folded: a call of a broken one is to unknown code.
  const auto *Function = dyn_cast<FunctionDecl>(Use.getDecl());
  return (!Function || Function->isConstexpr()) && reach(*Use.getDecl());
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
