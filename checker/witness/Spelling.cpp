#include "witness/Spelling.h"

using namespace clang;

namespace cudatidy {
namespace {

PrintingPolicy policyFor(const Decl &D) {
  PrintingPolicy Policy = D.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  Policy.FullyQualifiedName = true;
  Policy.PrintAsCanonical = true;
  Policy.AlwaysIncludeTypeForTemplateArgument = true;
  return Policy;
}

bool hasName(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Pack)
    return llvm::all_of(Argument.pack_elements(), hasName);
  return Argument.getKind() != TemplateArgument::Type ||
         !Argument.getAsType()->hasUnnamedOrLocalType();
}

} // namespace

std::string spellName(const NamedDecl &D) {
  std::string Name = "::";
  llvm::raw_string_ostream Out(Name);
  D.getNameForDiagnostic(Out, policyFor(D), /*Qualified=*/true);
  return Name;
}

std::string spellKernel(const FunctionDecl &Kernel) {
  if (const TemplateArgumentList *Arguments =
          Kernel.getTemplateSpecializationArgs();
      Arguments && !llvm::all_of(Arguments->asArray(), hasName))
    return "";
  if (Kernel.getDeclContext()
          ->getRedeclContext()
          ->lookup(Kernel.getDeclName())
          .isSingleResult())
    return "&" + spellName(Kernel);
  // The type chooses among overloads.
  std::string Types;
  for (const ParmVarDecl *Parameter : Kernel.parameters())
    Types += (Types.empty() ? "" : ", ") + Parameter->getType()
                                               .getCanonicalType()
                                               .getUnqualifiedType()
                                               .getAsString(policyFor(Kernel));
  return "static_cast<void (*)(" + Types + ")>(&" + spellName(Kernel) + ")";
}

} // namespace cudatidy
