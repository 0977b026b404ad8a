#include "host/bytecount/Parts.h"
#include "logic/Rewrite.h"

using namespace clang;

namespace cudatidy {
namespace {

using Kind = Miscount::Kind;

/// How to write \p Type so that it means the same in every instantiation; empty
/// if that is not certain.
std::string spellingOf(const TypeRef &Type) {
  const QualType Plain = Type.Type.getUnqualifiedType();
  if (Plain->getAs<SubstTemplateTypeParmType>() || Plain->isArrayType() ||
      (Plain->getAsTagDecl() && !Plain->getAsTagDecl()->getIdentifier() &&
       !Plain->getAs<TypedefType>()))
    return "";
  return Type.name();
}

bool isInTemplate(const Event &E) {
  return E.Via && E.Via->Callee && E.Via->Callee->isTemplateInstantiation();
}

void offerFix(FindingBuilder &Finding, const Event &E, const ByteCount &Count,
              const Miscount &How) {
  const std::string Type = isInTemplate(E) ? "" : spellingOf(How.Element);
  if (Type.empty() || !Count.Argument)
    return;
  const Expr *Given = Count.Argument->IgnoreImpCasts();
  if (How.Is == Kind::NoSizeof) {
    // A parameter may be a true count of bytes for the function's other
    // callers.
    if (llvm::isa_and_present<ParmVarDecl>(namedBy(*Given)) && E.Via)
      return;
    const auto *Binary = dyn_cast<BinaryOperator>(Given);
    const bool Loose = (Binary && Binary->getOpcode() != BO_Mul) ||
                       isa<ConditionalOperator>(Given);
    if (Loose)
      Finding.insertBefore(placeOf(E, *Given), "(");
    Finding.insertAfter(placeOf(E, *Given),
                        (Loose ? ") * sizeof(" : " * sizeof(") + Type + ")");
    return;
  }
  bool InArgument = false;
  forEachStmt(Given, *How.Element.Context, Walk::Written, [&](const Stmt &S) {
    InArgument |= &S == Count.MadeWith.Sizeof;
  });
  if (How.Is == Kind::WrongSizeof && InArgument &&
      Given != Count.MadeWith.Sizeof)
    Finding.replace(placeOf(E, *Count.MadeWith.Sizeof), "sizeof(" + Type + ")");
}

} // namespace

std::optional<Miscount> suspectMiscount(const ByteCount &Count,
                                        const TypeRef &Element) {
  const int64_t Width = Element.bytes();
  const Term Bytes = Count.Bytes;
  const Scale &Made = Count.MadeWith;
  if (Width <= 1 || Count.IsDerived || Bytes.isFalse())
    return std::nullopt;
  if (!Made.Sizeof)
    return Miscount{Kind::NoSizeof, Element, Bytes * Width};
  const int64_t Unit = Made.Unit.bytes();
  if (Made.MixedIn && Unit == Width)
    return Miscount{Kind::PartlyScaled, Element, {}};
  if (Unit != 0 && Unit != Width && !Made.Unit.Type->isArrayType() &&
      (Bytes % Unit).isFalse())
    return Miscount{Kind::WrongSizeof, Element, Bytes / Unit * Width};
  return std::nullopt;
}

FindingBuilder reportMiscount(Reporter &Report, const Event &E,
                              const Witness &Found, const ByteCount &Count,
                              const Miscount &How) {
  const Term Bytes = Count.Bytes;
  const Scale &Made = Count.MadeWith;
  std::string Message = formatv("{0} is given {1} bytes, ", actorOf(E),
                                grouped(Found.Values.valueOf(Bytes)));
  if (How.Is == Kind::NoSizeof)
    Message += "which is a count of elements";
  else if (How.Is == Kind::WrongSizeof)
    Message += formatv("counted with the size of '{0}'", Made.Unit.name());
  else
    Message += "of which only a part is multiplied by 'sizeof'";
  Message += formatv(", but each '{0}' has {1} bytes", How.Element.name(),
                     How.Element.bytes());
  FindingBuilder Finding = reportAt(Report, E, Found, Message, Bytes);
  if (How.Is == Kind::PartlyScaled)
    Finding.note(placeOf(E, *Made.MixedIn),
                 "put the whole count in parentheses");
  else
    Finding.note(Made.Sizeof ? placeOf(E, *Made.Sizeof) : E.At,
                 "multiply the count by sizeof(" + How.Element.name() + ")");
  offerFix(Finding, E, Count, How);
  return Finding;
}

void checkAllocationSizes(const KernelRun &Run, Reporter &Report) {
  for (const Fault *F :
       firstForEachObject(Run.faults({Fault::Kind::OutOfBounds}))) {
    const Object &O = *F->target();
    const Allocation *Made = allocationOf(Run.Host, O);
    if (!Made || !Made->Count.Argument || !O.Size || F->Value < 0 ||
        isOnlyPossible(F->Assumes) || Report.isBlamed(O.Origin))
      continue;
    const std::optional<Miscount> How = suspectMiscount(
        Made->Count, O.Type ? O.Type.element() : F->access().Type);
    if (!How || (How->Meant && Made->Count.Bytes == O.Size &&
                 F->World->Values.valueOf(How->Meant) <= F->Value))
      continue;
    // The kernel must be told that very count, or have a thread for each
    // element.
    if (How->Is != Kind::PartlyScaled &&
        llvm::none_of(Run.Site.Arguments,
                      [&](Term Argument) {
                        return idealised(Argument) * How->Element.bytes() ==
                               idealised(How->Meant);
                      }) &&
        volume(F->World->Grid) * volume(F->World->Block) *
                How->Element.bytes() <
            F->World->Values.valueOf(How->Meant))
      continue;
    reportMiscount(Report, *Made,
                   {.Values = F->World->Values, .Assumes = F->Assumes},
                   Made->Count, *How)
        .note(F->At->At,
              formatv("{0} {1} {2}, past the end", threadText(*F),
                      verbOf(F->access()), elementText(F->access(), F->Value)));
    Report.blame(O.Origin);
  }
}

} // namespace cudatidy
