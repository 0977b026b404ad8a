#include "frontend/UnreadBodies.h"

#include "frontend/CudaDecls.h"
#include "frontend/Place.h"

#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudatidy {
namespace {

ArrayRef<TemplateArgument> argumentsOf(const Decl &D) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&D))
    return Class->getTemplateArgs().asArray();
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  const TemplateArgumentList *List =
      Function ? Function->getTemplateSpecializationArgs() : nullptr;
  return List ? List->asArray() : ArrayRef<TemplateArgument>();
}

/// Such a function may build an element in place, with a constructor that the
/// evaluator finds through its body.
bool forwardsArguments(const FunctionDecl &Function) {
  return llvm::any_of(argumentsOf(Function), [](const TemplateArgument &A) {
    return A.getKind() == TemplateArgument::Pack;
  });
}

} // namespace

bool UnreadBodies::involvesProject(const Decl &D) {
  if (const auto Found = Known.find(&D); Found != Known.end())
    return Found->second;
  const auto *Around = cast<Decl>(D.getDeclContext());
  const bool Involves =
      Place::of(D).isUserCode() ||
      llvm::any_of(
          argumentsOf(D),
          [&](const TemplateArgument &A) { return involvesProject(A); }) ||
      (isa<TagDecl, FunctionDecl>(Around) && involvesProject(*Around));
  return Known[&D] = Involves;
}

bool UnreadBodies::involvesProject(const TemplateArgument &Argument) {
  switch (Argument.getKind()) {
  case TemplateArgument::Type:
    return involvesProject(Argument.getAsType());
  case TemplateArgument::Integral:
    return involvesProject(Argument.getIntegralType());
  case TemplateArgument::Declaration:
    return involvesProject(*Argument.getAsDecl());
  case TemplateArgument::Template: {
    const TemplateDecl *Template = Argument.getAsTemplate().getAsTemplateDecl();
    return !Template || involvesProject(*Template);
  }
  case TemplateArgument::Pack:
    return llvm::any_of(
        Argument.pack_elements(),
        [&](const TemplateArgument &A) { return involvesProject(A); });
  default:
    return true;
  }
}

bool UnreadBodies::involvesProject(QualType Type) {
  const clang::Type *Plain = Type.getNonReferenceType().getTypePtr();
  while (Plain->isPointerType() || Plain->isArrayType())
    Plain = Plain->getPointeeOrArrayElementType();
  if (const TagDecl *Tag = Plain->getAsTagDecl())
    return involvesProject(*Tag);
  return !Plain->isBuiltinType();
}

void UnreadBodies::reconsider(const FunctionDecl &Instance, Sema &Semantics) {
  auto &Queue = Semantics.PendingInstantiations;
  if (!IsRead || Queue.empty() || Queue.back().first != &Instance)
    return;
  // Clang refuses to leave undefined what no other unit could define.
  const bool MayBeElsewhere =
      isExternallyVisible(Instance.getType()->getLinkage());
  if (executionOf(Instance) == Execution::Host && MayBeElsewhere &&
      !involvesProject(Instance) && !forwardsArguments(Instance) &&
      !IsRead(Instance))
    Queue.pop_back();
}

bool isDefinedInUnit(const FunctionDecl &Function) {
  if (Function.hasBody())
    return true;
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern && Pattern->isDefined() && !Place::of(*Pattern).isUserCode();
}

} // namespace cudatidy
