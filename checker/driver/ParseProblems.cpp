#include "driver/ParseProblems.h"

#include "findings/Reporter.h"
#include "findings/Wording.h"

#include "clang/AST/Decl.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"

#include <set>

using namespace clang;

namespace cudatidy {
namespace {

/// Later errors mostly follow from the first ones.
constexpr size_t MostErrorsShown = 10;

/// How a header first fails that lacks what its includer would put before it.
constexpr auto LackingContext = std::to_array<unsigned>(
    {diag::err_undeclared_var_use, diag::err_undeclared_use,
     diag::err_unknown_typename, diag::err_unknown_nested_typename_suggest,
     diag::err_typename_nested_not_found, diag::err_no_member,
     diag::err_no_template, diag::err_no_member_template,
     diag::err_expected_class_name, diag::err_expected_namespace_name,
     diag::err_missing_type_specifier,
     diag::err_not_class_template_specialization,
     diag::err_typecheck_decl_incomplete_type,
     diag::err_incomplete_member_access, diag::err_pp_expr_bad_token_lparen,
     diag::err_pp_hash_error});

bool isMissingHeader(const ParseError &Error) {
  return Error.DiagnosticId == diag::err_pp_file_not_found;
}

bool holds(const View &V, const FunctionDecl &Function, const Location &At) {
  const Location Begin = locate(V.place(Function.getBeginLoc()));
  const Location End = locate(V.place(Function.getEndLoc()));
  return At.File == Begin.File && Begin.Line <= At.Line && At.Line <= End.Line;
}

bool holdsAny(const View &V, const FunctionDecl &Function,
              ArrayRef<ParseError> Errors) {
  return llvm::any_of(Errors, [&](const ParseError &Error) {
    return holds(V, Function, locate(Error.At));
  });
}

/// Names the functions that did not parse, once for all their instantiations.
void addBrokenFunctions(const View &V, ArrayRef<ParseError> Unexplained,
                        std::set<Problem> &Problems) {
  for (const FunctionDecl *Function : V.Broken) {
    const bool Explained = holdsAny(V, *Function, V.Errors) &&
                           !holdsAny(V, *Function, Unexplained);
    // A lambda is named with the function that holds it.
    const auto *Outer = dyn_cast_if_present<FunctionDecl>(
        Function->getParentFunctionOrMethod());
    if (Explained || V.Broken.contains(Outer) ||
        !Place::of(*Function).isUserCode())
      continue;
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    Location At = locate(Place::of(*Function));
    At.SourceLine.clear();
    Problems.insert(
        {At,
         "'" + (Pattern ? Pattern : Function)->getQualifiedNameAsString() +
             "' was not checked, because it could not be parsed",
         "", /*Follows=*/true});
  }
}

/// The line of the unit's own file that leads to \p At through includes.
Location lineLeadingTo(const Place &At, const std::string &File) {
  SourceLocation Loc = At.isValid() ? At.Range.getBegin() : SourceLocation();
  while (Loc.isValid() && !At.Sources->isWrittenInMainFile(Loc))
    Loc = At.Sources->getIncludeLoc(
        At.Sources->getFileID(At.Sources->getExpansionLoc(Loc)));
  if (Loc.isInvalid())
    return {File};
  Location Line = locate({At.Sources, Loc});
  Line.SourceLine.clear();
  return Line;
}

} // namespace

std::vector<const View *> viewsOf(const Unit &U) {
  std::vector<const View *> Views;
  Views.reserve(U.Devices.size() + 1);
  for (const View &V : U.Devices)
    Views.push_back(&V);
  if (U.SeparateHost)
    Views.push_back(U.SeparateHost.get());
  return Views;
}

std::vector<MissingHeader> missingHeaders(const Job &Work,
                                          ArrayRef<ParseError> Errors) {
  std::vector<MissingHeader> Missing;
  for (const ParseError &Error : Errors)
    if (isMissingHeader(Error))
      Missing.push_back(
          {lineLeadingTo(Error.At, Work.File),
           StringRef(Error.Message).split('\'').second.rsplit('\'').first.str(),
           Error.At.isValid() ? locate(Error.At).File : Work.File});
  return Missing;
}

std::vector<Problem> parseProblems(const Job &Work, const Unit &U,
                                   ArrayRef<ParseError> Errors) {
  if (Errors.empty())
    return {};
  std::set<Problem> Distinct;
  std::vector<Problem> Problems;
  for (const ParseError &Error : Errors) {
    const Problem Next = {Error.At.isValid() ? locate(Error.At)
                                             : Location{Work.File},
                          Error.Message};
    if (Distinct.insert(Next).second && Problems.size() < MostErrorsShown)
      Problems.push_back(Next);
  }
  std::set<Problem> Functions;
  for (const View *V : viewsOf(U))
    addBrokenFunctions(*V, Errors, Functions);
  llvm::append_range(Problems, Functions);
  Problems.push_back({{Work.File},
                      "not fully checked, because of " +
                          counted(Distinct.size(), "parse error")});
  return Problems;
}

bool needsIncluder(const Job &Work, ArrayRef<ParseError> Errors) {
  if (Work.Role == FileRole::Unit || Errors.empty())
    return false;
  if (Work.Role == FileRole::IncludedHeader)
    return true;
  return llvm::none_of(Errors, isMissingHeader) &&
         llvm::is_contained(LackingContext, Errors.front().DiagnosticId);
}

void dropUncertain(const Unit &U, std::vector<Finding> &Findings) {
  for (const View *V : viewsOf(U))
    if (llvm::any_of(V->Errors, isMissingHeader))
      for (const FunctionDecl *Function : V->Mistyped) {
        const Location Name = locate(Place::of(*Function));
        llvm::erase_if(Findings, [&](const Finding &F) {
          return holds(*V, *Function, F.At) ||
                 llvm::any_of(F.Notes,
                              [&](const Note &N) { return N.At == Name; });
        });
      }
}

} // namespace cudatidy
