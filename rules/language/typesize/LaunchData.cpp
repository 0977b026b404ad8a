#include "findings/Wording.h"
#include "frontend/IntegerWidth.h"
#include "language/typesize/Parts.h"
#include "logic/Rewrite.h"
#include "support/HostNotes.h"

using namespace clang;

namespace cudatidy {
namespace {

bool isWideNumber(const TypeRef &Type) {
  return Type && Type.Type->isArithmeticType() && Type.bytes() > 1;
}

void checkPacked(const HostRun &Run, const Launch &Site, Reporter &Report) {
  for (const auto [Parameter, Given] :
       llvm::zip(Site.Kernel->parameters(), Site.Packed)) {
    const TypeRef Wanted = {Parameter->getType(),
                            &Site.Kernel->getASTContext()};
    const Object *Holder = soleObject(Given.Pointer);
    // An entry may point into an array or a buffer of bytes.
    if (!Given.Pointee || Given.Pointee.bytes() == 0 || Wanted.bytes() == 0 ||
        Given.Pointee.bytes() == Wanted.bytes() ||
        Wanted.Type->isReferenceType() || !Holder || !Holder->Type ||
        Holder->Type.Type->isArrayType() || Holder->Where == Space::Heap)
      continue;
    if (const std::optional<Witness> Found = findPath(Run, Site))
      reportAt(Report, Site, *Found,
               formatv("the argument for '{0}' points to '{1}', of {2}, but "
                       "the parameter is "
                       "'{3}', of {4}",
                       Parameter->getName(), Given.Pointee.name(),
                       counted(Given.Pointee.bytes(), "byte"), Wanted.name(),
                       counted(Wanted.bytes(), "byte")))
          .note(Holder->Origin, "the argument is in " + Holder->quoted())
          .note(Place::of(*Parameter),
                "nothing converts it, so give it the parameter's own type");
  }
}

/// Reports a buffer that the host copies as other numbers than the kernel uses.
void checkBuffer(const HostRun &Run, const Launch &Site,
                 const ParmVarDecl &Parameter, const Object &Buffer,
                 Reporter &Report) {
  // A kernel that casts a typed pointer itself is taking a view on purpose.
  const QualType Declared = Parameter.getType()->getPointeeType();
  // A workspace may be carved into parts of several types.
  const Term Start = Site.Arguments[Parameter.getFunctionScopeIndex()];
  auto IsElsewhere = [&](Term Pointer) {
    return llvm::any_of(Site.Arguments, [&](Term Other) {
      return Other != Start && idealised(Other) == idealised(Pointer);
    });
  };
  TypeRef Used;
  for (const Access *A : Site.Run->Events.of<Access>())
    if (A->Target == &Buffer && isWideNumber(A->Type) &&
        (Declared->isVoidType() ||
         (Declared->isArithmeticType() &&
          A->Width == TypeRef{Declared, &Parameter.getASTContext()}.bytes())))
      Used = A->Type;
  if (!Used)
    return;
  std::vector<Term> Counts = Site.Arguments;
  Counts.push_back(Site.Grid[0] * Site.Block[0]);
  const Copy *Upload = nullptr;
  const Copy *Download = nullptr;
  for (const Copy *Moved : Run.Events.of<Copy>()) {
    if (Moved->Index < Site.Index && soleObject(Moved->To.Pointer) == &Buffer &&
        !IsElsewhere(Moved->To.Pointer))
      Upload = Moved;
    if (Moved->Index > Site.Index && !Download &&
        soleObject(Moved->From.Pointer) == &Buffer &&
        !IsElsewhere(Moved->From.Pointer))
      Download = Moved;
  }
  for (const Copy *Moved : {Upload, Download}) {
    const TypeRef Other =
        !Moved ? TypeRef()
               : (Moved == Upload ? Moved->From : Moved->To).Element.element();
    // A deliberate view counts its elements anew; a mistake keeps the host's
    // count.
    if (!isWideNumber(Other) || Other.bytes() == Used.bytes() ||
        llvm::none_of(Counts,
                      [&](Term Count) {
                        return idealised(Count) * Other.bytes() ==
                               idealised(Moved->Bytes);
                      }) ||
        (Declared->isVoidType() &&
         Other.Type->isIntegerType() != Used.Type->isIntegerType()) ||
        llvm::any_of(Counts, [&](Term Count) {
          return idealised(Count) * Used.bytes() == idealised(Moved->Bytes) &&
                 Used.bytes() > Other.bytes();
        }))
      continue;
    const std::optional<Witness> Found = findPath(Run, Site, Moved->Guard);
    if (!Found)
      continue;
    reportAt(Report, Site, *Found,
             formatv("the kernel takes {0} as '{1}', of {2} bytes, but the "
                     "host {3} it as "
                     "'{4}', of {5}",
                     Buffer.quoted(), Used.name(), Used.bytes(),
                     Moved == Upload ? "fills" : "reads", Other.name(),
                     Other.bytes()))
        .note(Moved->At, "the host copies it here")
        .note(Place::of(Parameter),
              "use one element type on both sides, or convert the data");
    Report.blame(Buffer.Origin);
    return;
  }
}

/// Reports a buffer that is filled with 64-bit integers and passed as `long`.
void checkLongBuffer(const HostRun &Run, const Launch &Site,
                     const Expr &Argument, const Object &Buffer,
                     Reporter &Report) {
  const ASTContext &Context = Site.Kernel->getASTContext();
  if (widthOfElements(Argument, Context) != IntegerWidth::PlainLong)
    return;
  for (const Copy *Moved : Run.Events.of<Copy>()) {
    const Object *Source = soleObject(Moved->From.Pointer);
    if (Moved->Index > Site.Index || soleObject(Moved->To.Pointer) != &Buffer ||
        !Source)
      continue;
    const TypeRef &Written =
        (Source->Container ? Source->Container : Source)->Type;
    if (Written && widthOfElements(Written.Type) == IntegerWidth::Fixed64) {
      reportPlainLong(placeOf(Site, Argument),
                      Buffer.quoted() +
                          " is filled with the 64-bit integers of " +
                          Source->quoted() + " and read as 'long'",
                      nullptr, Report);
      return;
    }
  }
}

} // namespace

void checkLongBuffers(const HostRun &Run, Reporter &Report) {
  for (const Launch *Site : Run.Events.of<Launch>())
    if (Site->Kernel && llvm::isa_and_present<CUDAKernelCallExpr>(Site->Call))
      for (const auto [Written, Value] :
           llvm::zip(Site->Call->arguments(), Site->Arguments))
        if (const Object *Buffer = soleObject(Value);
            Buffer && Written->getType()->isPointerType())
          checkLongBuffer(Run, *Site, *Written, *Buffer, Report);
}

void checkLaunchData(const HostRun &Run, Reporter &Report) {
  for (const Launch *Site : Run.Events.of<Launch>()) {
    if (!Site->Kernel || !Site->Visible)
      continue;
    checkPacked(Run, *Site, Report);
    for (const auto [Parameter, Argument] :
         llvm::zip(Site->Kernel->parameters(), Site->Arguments))
      if (const Object *Buffer = soleObject(Argument);
          Buffer && Site->Run && Parameter->getType()->isPointerType())
        checkBuffer(Run, *Site, *Parameter, *Buffer, Report);
  }
}

} // namespace cudatidy
