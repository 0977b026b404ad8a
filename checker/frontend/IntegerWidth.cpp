#include "frontend/IntegerWidth.h"

#include "frontend/Place.h"
#include "frontend/RawLines.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Library names for a `long` that have 64 bits on Windows too.
constexpr StringRef FixedNames[] = {
    "int64_t",   "uint64_t",     "size_t",        "ssize_t",
    "ptrdiff_t", "intptr_t",     "uintptr_t",     "intmax_t",
    "uintmax_t", "int_fast64_t", "uint_fast64_t", "uint_least64_t",
    "u_int64_t", "int_least64_t"};

/// How far an expression is followed through operands and initialisers.
constexpr unsigned MaxSteps = 64;

bool isLong(QualType Type) {
  return Type->isSpecificBuiltinType(BuiltinType::Long) ||
         Type->isSpecificBuiltinType(BuiltinType::ULong);
}

bool isLongLong(QualType Type) {
  return Type->isSpecificBuiltinType(BuiltinType::LongLong) ||
         Type->isSpecificBuiltinType(BuiltinType::ULongLong);
}

/// What is left of \p Type without its pointers, references and arrays.
QualType elementOf(QualType Type) {
  for (;;) {
    // The spelling of what these stand for is lost.
    if (Type->getAs<SubstTemplateTypeParmType>() || Type->getAs<AutoType>())
      return Type;
    if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
      Type = Array->getElementType();
    else if (Type->isPointerOrReferenceType())
      Type = Type->getPointeeType();
    else
      return Type;
  }
}

IntegerWidth widthOfTypedef(const TypedefNameDecl &Typedef) {
  if (llvm::is_contained(FixedNames, Typedef.getName()))
    return IntegerWidth::Fixed64;
  const IntegerWidth Width = widthOf(Typedef.getUnderlyingType());
  if (Width != IntegerWidth::PlainLong)
    return Width;
  // Another system has its own library, and its own side of a conditional.
  const Place At = Place::of(Typedef);
  const bool Varies =
      At.isUserCode() ? isPlatformSpecific(At) : Typedef.getName() != "ulong";
  return Varies ? IntegerWidth::Other : Width;
}

IntegerWidth widthOfArgument(const TemplateArgument &Argument) {
  return Argument.getKind() == TemplateArgument::Type
             ? widthOfElements(Argument.getAsType())
             : IntegerWidth::Other;
}

/// A literal that needs 64 bits gets them on any system.
IntegerWidth widthOfLiteral(const IntegerLiteral &Literal,
                            const SourceManager &Sources) {
  const SourceLocation At = Literal.getLocation();
  const SourceLocation Spelling = Sources.getSpellingLoc(At);
  // Limits such as LONG_MAX are built in, and follow the system.
  if (Sources.isWrittenInBuiltinFile(Spelling))
    return IntegerWidth::Other;
  const bool Fits = Literal.getType()->isSignedIntegerType()
                        ? Literal.getValue().isSignedIntN(32)
                        : Literal.getValue().isIntN(32);
  if (!Fits || Sources.isInSystemMacro(At))
    return IntegerWidth::Fixed64;
  return IntegerWidth::PlainLong;
}

/// Follows an expression to where its type is written.
class Tracer {
public:
  explicit Tracer(const ASTContext &Context) : Context(Context) {}

  IntegerWidth value(const Expr &Whole) {
    const Expr &E = *Whole.IgnoreParenImpCasts();
    if (E.getType().isNull() || ++Steps > MaxSteps)
      return IntegerWidth::Other;
    if (!isLong(E.getType()))
      return widthOf(E.getType());
    if (const auto *Literal = dyn_cast<IntegerLiteral>(&E))
      return widthOfLiteral(*Literal, Context.getSourceManager());
    if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
      return common(*Choice->getTrueExpr(), *Choice->getFalseExpr());
    if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
        Unary && Unary->getOpcode() != UO_Deref)
      return value(*Unary->getSubExpr());
    if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
      return result(*Binary);
    if (const Expr *Initializer = deducedFrom(E))
      return value(*Initializer);
    return elements(E);
  }

  IntegerWidth elements(const Expr &Whole) {
    const Expr &E = *Whole.IgnoreParenImpCasts()->IgnoreImplicit();
    if (E.getType().isNull() || ++Steps > MaxSteps)
      return IntegerWidth::Other;
    if (const Expr *Initializer = deducedFrom(E))
      return isLong(Initializer->getType()) ? value(*Initializer)
                                            : elements(*Initializer);
    if (const auto *Call = dyn_cast<CallExpr>(&E))
      return declared(E.getType(), *Call);
    if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
      return elements(*Unary->getSubExpr());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
      return elements(*Element->getBase());
    if (const auto *Sum = dyn_cast<BinaryOperator>(&E);
        Sum && Sum->isAdditiveOp() && Sum->getLHS()->getType()->isPointerType())
      return elements(*Sum->getLHS());
    if (const auto *Member = dyn_cast<MemberExpr>(&E))
      if (const auto *Parameter = parameterIn(E.getType()))
        return ofClass(*Parameter, *Member->getBase());
    return widthOfElements(E.getType());
  }

  IntegerWidth declared(QualType Type, const CallExpr &Call) {
    const SubstTemplateTypeParmType *Parameter = parameterIn(Type);
    if (!Parameter)
      return widthOfElements(Type);
    if (!isa<FunctionDecl, FunctionTemplateDecl>(
            Parameter->getAssociatedDecl())) {
      const Expr *Object = objectOf(Call);
      return Object ? ofClass(*Parameter, *Object) : IntegerWidth::Other;
    }
    const ArrayRef<TemplateArgumentLoc> Written =
        writtenTemplateArguments(Call);
    if (!Parameter->getPackIndex() && Parameter->getIndex() < Written.size())
      return widthOfArgument(Written[Parameter->getIndex()].getArgument());
    // With one argument, that is what it was deduced from.
    return Call.getNumArgs() == 1 && !isa<CXXMemberCallExpr>(Call)
               ? elements(*Call.getArg(0))
               : IntegerWidth::Other;
  }

private:
  static const SubstTemplateTypeParmType *parameterIn(QualType Type) {
    const QualType Element = elementOf(Type);
    return isLong(elementOf(Element.getCanonicalType()))
               ? Element->getAs<SubstTemplateTypeParmType>()
               : nullptr;
  }

  static const Expr *objectOf(const CallExpr &Call) {
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
      return Member->getImplicitObjectArgument();
    return isa<CXXOperatorCallExpr>(Call) ? Call.getArg(0) : nullptr;
  }

  /// The initialiser of the `auto` variable that \p E names.
  static const Expr *deducedFrom(const Expr &E) {
    const auto *Name = dyn_cast<DeclRefExpr>(&E);
    const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Var && Var->getType()->getContainedAutoType() ? Var->getInit()
                                                         : nullptr;
  }

  /// A class passes its arguments on to its bases and traits, so go by the
  /// first that is written; a container's is its element.
  IntegerWidth ofClass(const SubstTemplateTypeParmType &Parameter,
                       const Expr &Object) {
    return Parameter.getIndex() == 0 ? elements(Object) : IntegerWidth::Other;
  }

  IntegerWidth result(const BinaryOperator &Binary) {
    if (Binary.isCommaOp())
      return value(*Binary.getRHS());
    if (Binary.isShiftOp() || Binary.isAssignmentOp())
      return value(*Binary.getLHS());
    if (Binary.getLHS()->getType()->isPointerType())
      return IntegerWidth::Fixed64;
    return common(*Binary.getLHS(), *Binary.getRHS());
  }

  /// The usual arithmetic conversions.
  IntegerWidth common(const Expr &Left, const Expr &Right) {
    IntegerWidth Result = IntegerWidth::PlainLong;
    for (const Expr *Operand : {&Left, &Right}) {
      const IntegerWidth Width = value(*Operand);
      if (Width == IntegerWidth::Fixed64)
        return Width;
      if (Width == IntegerWidth::Other &&
          isLong(Operand->IgnoreParenImpCasts()->getType()))
        Result = Width;
    }
    return Result;
  }

  const ASTContext &Context;
  unsigned Steps = 0;
};

} // namespace

IntegerWidth widthOf(QualType Type) {
  if (Type.isNull() || !isLong(Type))
    return !Type.isNull() && isLongLong(Type) ? IntegerWidth::Fixed64
                                              : IntegerWidth::Other;
  for (;;) {
    const clang::Type *Sugar = Type.getTypePtr();
    if (const auto *Typedef = dyn_cast<TypedefType>(Sugar))
      return widthOfTypedef(*Typedef->getDecl());
    if (isa<BuiltinType>(Sugar))
      return IntegerWidth::PlainLong;
    if (isa<PredefinedSugarType>(Sugar)) // Of `sizeof` or a pointer difference.
      return IntegerWidth::Fixed64;
    if (!isa<UsingType, ParenType, AttributedType, MacroQualifiedType>(Sugar))
      return IntegerWidth::Other;
    Type = Sugar->getLocallyUnqualifiedSingleStepDesugaredType();
  }
}

IntegerWidth widthOfElements(QualType Type) {
  const QualType Element = elementOf(Type);
  const auto *Container = Element->getAs<TemplateSpecializationType>();
  if (Container && Element->isRecordType() &&
      !Element->getAs<SubstTemplateTypeParmType>() &&
      !Container->template_arguments().empty())
    return widthOfArgument(Container->template_arguments().front());
  return widthOf(Element);
}

IntegerWidth widthOfValue(const Expr &E, const ASTContext &Context) {
  return Tracer(Context).value(E);
}

IntegerWidth widthOfElements(const Expr &E, const ASTContext &Context) {
  return Tracer(Context).elements(E);
}

IntegerWidth widthOfElements(QualType Declared, const CallExpr &Call,
                             const ASTContext &Context) {
  return Tracer(Context).declared(Declared, Call);
}

ArrayRef<TemplateArgumentLoc> writtenTemplateArguments(const CallExpr &Call) {
  const Expr *Callee = Call.getCallee()->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Callee))
    return Member->template_arguments();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Callee))
    return Name->template_arguments();
  return {};
}

} // namespace cudatidy
