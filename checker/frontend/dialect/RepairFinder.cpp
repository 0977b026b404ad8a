#include "frontend/dialect/RepairFinder.h"

#include "frontend/dialect/RemovedNames.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#include <bit>

using namespace clang;

namespace cudatidy {
namespace {

SmallString<128> messageOf(const Diagnostic &Info) {
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  return Message;
}

/// Reads one error, and collects the edits for it.
class Draft {
public:
  explicit Draft(const Diagnostic &Info)
      : Info(Info), Sources(Info.getSourceManager()),
        Result{TokenSite::of(Sources, Info.getLocation()), {}} {}

  [[nodiscard]] SourceLocation at() const { return Info.getLocation(); }
  /// Invalid if the error has no such range.
  [[nodiscard]] SourceRange range(unsigned Index) const {
    return Index < Info.getNumRanges() ? Info.getRange(Index).getAsRange()
                                       : SourceRange();
  }
  /// The error's first argument of \p Kind, or null.
  template <typename T>
  [[nodiscard]] const T *argument(DiagnosticsEngine::ArgumentKind Kind) const {
    for (unsigned I = 0; I < Info.getNumArgs(); ++I)
      if (Info.getArgKind(I) == Kind)
        return std::bit_cast<const T *>(Info.getRawArg(I));
    return nullptr;
  }
  [[nodiscard]] QualType type() const {
    return QualType::getFromOpaquePtr(
        argument<void>(DiagnosticsEngine::ak_qualtype));
  }
  [[nodiscard]] StringRef spelling(SourceLocation Loc) const {
    if (Loc.isInvalid())
      return {};
    return Lexer::getSourceText(
        CharSourceRange::getTokenRange(Sources.getSpellingLoc(Loc)), Sources,
        LangOptions());
  }

  [[nodiscard]] bool isFollowedBy(SourceLocation Loc,
                                  tok::TokenKind Kind) const {
    if (Loc.isInvalid())
      return false;
    const std::optional<Token> Next = Lexer::findNextToken(
        Sources.getSpellingLoc(Loc), Sources, LangOptions());
    return Next && Next->is(Kind);
  }

  void add(SourceLocation Loc, TokenEdit::Kind Does, const Twine &Text = "") {
    if (Loc.isValid())
      Result.Edits.push_back({TokenSite::of(Sources, Loc), Does, Text.str()});
  }
  void replace(SourceLocation Loc, const Twine &Text) {
    add(Loc, TokenEdit::Replace, Text);
  }
  void enclose(SourceRange Range, const Twine &Before,
               const Twine &After = "") {
    if (Range.isInvalid())
      return;
    add(Range.getBegin(), TokenEdit::Open, Before);
    add(Range.getEnd(), TokenEdit::Close, After);
  }
  /// Casts \p Range to what \p Alias, of Repairs.cpp, makes of its type.
  void cast(SourceRange Range, StringRef Alias) {
    enclose(Range, "((::__cuda_tidy::" + Alias + "<decltype((",
            "))>)(" + Operand + "))");
  }

  const Diagnostic &Info;
  const SourceManager &Sources;
  Repair Result;
};

/// `W<T>::put<4>(p)`. The error is at the qualifier, and ends with the name.
void addTemplateKeyword(Draft &D) {
  const SmallString<128> Message = messageOf(D.Info);
  D.add(D.at(), TokenEdit::MarkTemplate,
        Message.str().rtrim('\'').rsplit('\'').second);
}

/// `1 + w.get<4>(p)`, where Clang has made `w.get` an operand.
void addTemplateKeywordToOperand(Draft &D) {
  for (const CharSourceRange &Range : D.Info.getRanges())
    if (D.isFollowedBy(Range.getEnd(), tok::less))
      D.add(Range.getEnd(), TokenEdit::MarkTemplate,
            D.spelling(Range.getEnd()));
}

/// `W<T>::template plain(p)`
void dropTemplateKeyword(Draft &D) {
  for (const CharSourceRange &Range : D.Info.getRanges())
    if (D.spelling(Range.getBegin()) == "template")
      D.replace(Range.getBegin(), "");
}

/// `W<T>::type(1)`
void addTypename(Draft &D) { D.enclose(D.at(), "typename"); }

/// `main() {}`
void addTypeOfMain(Draft &D) {
  if (D.spelling(D.at()) == "main")
    D.enclose(D.at(), "int");
}

/// `int counts[n] = {0}`
void dropInitializer(Draft &D) { D.add(D.at(), TokenEdit::DropInitializer); }

/// `extern __shared__ float tile[]` in an `extern "C"` kernel and in another.
void separateName(Draft &D) {
  if (D.isFollowedBy(D.at(), tok::l_square))
    D.add(D.at(), TokenEdit::Separate);
}

/// `bytes + 4` on a `void *`.
void countInBytes(Draft &D) {
  for (const CharSourceRange &Range : D.Info.getRanges())
    D.cast(Range.getAsRange(), "byte_pointer");
}

/// `static_cast<float *>(bytes + 4)`, once that sum is a `char *`.
void castFromBytes(Draft &D) {
  const QualType From = D.type();
  if (D.spelling(D.at()) == "static_cast" && !From.isNull() &&
      From->isPointerType() && From->getPointeeType()->isCharType())
    D.replace(D.at(), "reinterpret_cast");
}

/// `pointer > 0`
void compareAddresses(Draft &D) {
  for (const CharSourceRange &Range : D.Info.getRanges())
    D.enclose(Range.getAsRange(), "(__UINTPTR_TYPE__)(", ")");
}

/// `asm("..." : "=r"(constant))`
void makeWritable(Draft &D) { D.cast(D.range(0), "writable"); }

/// `static_cast<Kind>(-1)` as a constant. An enumeration with a fixed type
/// holds any value of that type.
void widenEnumeration(Draft &D) {
  const auto *Enum = dyn_cast_if_present<EnumDecl>(
      D.argument<NamedDecl>(DiagnosticsEngine::ak_nameddecl));
  if (!Enum)
    return;
  D.Result.Error = TokenSite::of(D.Sources, Enum->getLocation());
  D.enclose(Enum->getBraceRange().getBegin(),
            ": " + Enum->getPromotionType().getAsString());
}

/// `float alignas(16) tile[64]`
void respellAlignment(Draft &D) {
  if (D.spelling(D.at()) == "alignas")
    D.replace(D.at(), "__cuda_tidy_aligned");
}

/// `half2({a, b})`: the list makes an object of the class itself.
void constructOwnType(Draft &D) {
  const SourceLocation List = D.range(0).getBegin();
  const TagDecl *Class = D.type().isNull() ? nullptr : D.type()->getAsTagDecl();
  if (!Class || D.spelling(List) != "{")
    return;
  const ASTContext &Context = Class->getASTContext();
  D.enclose(List, TypeName::getFullyQualifiedName(D.type().getCanonicalType(),
                                                  Context,
                                                  Context.getPrintingPolicy(),
                                                  /*WithGlobalNsPrefix=*/true));
}

bool hasMemberOperator(QualType Type, StringRef Operator) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return false;
  const auto IsIt = [&](const Decl *Member) {
    const FunctionDecl *Function = Member->getAsFunction();
    return Function && Function->isOverloadedOperator() &&
           Operator == getOperatorSpelling(Function->getOverloadedOperator());
  };
  return llvm::any_of(Class->decls(), IsIt) ||
         llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
           return hasMemberOperator(Base.getType(), Operator);
         });
}

/// `table[i]`
void callSubscript(Draft &D) {
  const std::optional<Token> End =
      Lexer::findNextToken(D.range(1).getEnd(), D.Sources, LangOptions());
  if (!End || End->isNot(tok::r_square))
    return;
  D.replace(D.at(), ".operator[](");
  D.replace(End->getLocation(), ")");
}

/// Where Clang cannot choose, nvcc prefers the class's own assignment for
/// `sum = {}`, and a declared operator to a built-in one for `n % divisor`.
void chooseOperator(Draft &D) {
  const StringRef Operator = D.spelling(D.at());
  const SourceRange Left = D.range(0);
  const SourceRange Right = D.range(1);
  if (Left.isInvalid() || Right.isInvalid())
    return;
  if (Operator == "=" && D.spelling(Right.getBegin()) == "{") {
    D.enclose(Left, "", "= ::__cuda_tidy::value<decltype((" + Operand + "))>");
    D.replace(D.at(), "");
  } else if (Operator == "[") {
    callSubscript(D);
  } else if (hasMemberOperator(D.type(), Operator)) {
    D.enclose({Left.getBegin(), Right.getEnd()}, "(", ")");
    D.replace(D.at(), ").operator " + Operator + "(");
  } else {
    D.enclose({Left.getBegin(), Right.getEnd()}, "operator " + Operator + "(",
              ")");
    D.replace(D.at(), ",");
  }
}

/// `properties.clockRate`
void renameMember(Draft &D) {
  const auto *Record = dyn_cast_if_present<RecordDecl>(
      D.argument<DeclContext>(DiagnosticsEngine::ak_declcontext));
  if (!Record || !Record->getIdentifier())
    return;
  const StringRef Other =
      standInForMember(Record->getName(), D.spelling(D.at()));
  if (!Other.empty())
    D.replace(D.at(), Other);
}

struct EditingRow {
  diag::kind Error;
  void (*Write)(Draft &);
};

constexpr auto Editing = std::to_array<EditingRow>({
    {diag::err_template_kw_missing, addTemplateKeyword},
    {diag::err_bound_member_function, addTemplateKeywordToOperand},
    {diag::err_ovl_unresolvable, addTemplateKeywordToOperand},
    {diag::err_addr_ovl_no_viable, addTemplateKeywordToOperand},
    {diag::err_bad_cstyle_cast_overload, addTemplateKeywordToOperand},
    {diag::err_template_kw_refers_to_non_template, dropTemplateKeyword},
    {diag::err_typename_missing, addTypename},
    {diag::err_missing_type_specifier, addTypeOfMain},
    {diag::err_different_language_linkage, separateName},
    {diag::err_variable_object_no_init, dropInitializer},
    {diag::err_typecheck_pointer_arith_void_type, countInBytes},
    {diag::err_bad_cxx_cast_generic, castFromBytes},
    {diag::err_typecheck_ordered_comparison_of_pointer_and_zero,
     compareAddresses},
    {diag::err_typecheck_comparison_of_pointer_integer, compareAddresses},
    {diag::err_asm_invalid_lvalue_in_output, makeWritable},
    {diag::note_constexpr_unscoped_enum_out_of_range, widenEnumeration},
    {diag::err_attribute_not_type_attr, respellAlignment},

    {diag::err_ovl_ambiguous_init, constructOwnType},
    {diag::err_ovl_ambiguous_oper_binary, chooseOperator},
    {diag::err_no_member, renameMember},
});

struct ModeRow {
  diag::kind Sign;
  Leniency Mode;
  StringRef Words; ///< That the message must hold.
};

constexpr auto Modes = std::to_array<ModeRow>({
    {diag::err_constexpr_var_requires_const_init, Leniency::Constants, ""},
    {diag::note_constexpr_function_param_value_unknown, Leniency::Constants,
     ""},
    {diag::note_constexpr_var_init_non_constant, Leniency::Constants, ""},
    {diag::note_ovl_candidate_explicit_arg_mismatch_named, Leniency::Constants,
     ""},
    {diag::err_bad_reinterpret_cast_small_int, Leniency::Microsoft, ""},
    {diag::err_static_non_static, Leniency::Microsoft, ""},
    {diag::err_not_found_by_two_phase_lookup, Leniency::LateOperators, ""},
    {diag::err_auto_not_allowed, Leniency::AutoParameters,
     "function prototype"},
    {diag::note_ovl_candidate_substitution_failure, Leniency::LooseRestrict,
     "restrict requires"},
});

} // namespace

void RepairFinder::read(const Diagnostic &Info) {
  if (!Info.hasSourceManager() || Info.getLocation().isInvalid())
    return;
  const unsigned Id = Info.getID();
  if (ForCandidate && Id == diag::note_ovl_candidate)
    Found.OfTokens.push_back(*ForCandidate);
  if (!Info.getDiags()->getDiagnosticIDs()->isNote(Id))
    ForCandidate.reset();
  // Such errors then mostly follow from it, and no other parse would mend them.
  LacksHeader |= Id == diag::err_pp_file_not_found;
  for (const ModeRow &Row : Modes)
    if (Row.Sign == Id && !LacksHeader &&
        messageOf(Info).str().contains(Row.Words))
      Found.Modes.insert(Row.Mode);
  for (std::string &Text : declareRemovedNames(Info))
    Found.Declarations.insert(std::move(Text));

  const auto *Row = std::ranges::find(Editing, Id, &EditingRow::Error);
  if (Row == Editing.end())
    return;
  Draft D(Info);
  Row->Write(D);
  if (D.Result.Edits.empty())
    return;
  if (Id == diag::err_ovl_ambiguous_oper_binary)
    ForCandidate = D.Result;
  else
    Found.OfTokens.push_back(D.Result);
}

} // namespace cudatidy
