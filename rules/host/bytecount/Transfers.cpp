#include "host/bytecount/Parts.h"
#include "logic/Rewrite.h"
#include "trace/Rounds.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

using Kind = Miscount::Kind;

/// A copy or a fill.
struct Transfer {
  const Event &E;
  llvm::SmallVector<const Buffer *, 2> Sides;
  Term Bytes, Rows;
  const ByteCount &Count;
};

TypeRef elementOf(const Buffer &Side) {
  const Object *O = soleObject(Side.Pointer);
  if (Side.Element && Side.Element.bytes() != 0)
    return Side.Element.element();
  return O ? O->Type.element() : TypeRef();
}

class TransferCheck {
public:
  TransferCheck(const HostRun &Run, Reporter &Report)
      : Run(Run), Report(Report) {}

  void check(const Transfer &T) {
    if (llvm::any_of(T.Sides, [&](const Buffer *Side) {
          const Object *O = soleObject(Side->Pointer);
          return O && (Side->IsSymbol ? !O->Decl || !O->Watched
                                      : Report.isBlamed(O->Origin));
        }))
      return;
    for (const Buffer *Side : T.Sides)
      if (checkOverrun(T, *Side))
        return;
    checkMiscount(T);
  }

  /// Says whether it is reported.
  bool checkValue(const Fill &Set) {
    const TypeRef Element = elementOf(Set.To);
    const std::optional<int64_t> Value = Set.Value.constant();
    const bool Swapped = Set.Bytes.isFalse() && !Set.Value.isFalse() &&
                         Set.Count.Argument &&
                         llvm::isa<clang::IntegerLiteral>(
                             Set.Count.Argument->IgnoreParenImpCasts());
    const bool Truncated =
        Value && !Range{-128, 255}.contains(*Value) && !repeatsOneByte(*Value);
    const bool Floating =
        Set.ValueArgument &&
        Set.ValueArgument->IgnoreParenImpCasts()->getType()->isFloatingType();
    const bool ForElements =
        Value && *Value != 0 && Element.bytes() > 1 &&
        Set.Bytes.constant().value_or(Element.bytes()) >= Element.bytes() &&
        Element.Type->isArithmeticType() && (Floating || *Value == 1);
    std::optional<Witness> Found =
        Swapped || Truncated || ForElements ? findPath(Run, Set) : std::nullopt;
    if (!Found)
      return false;
    if (Swapped) {
      reportAt(Report, Set, *Found, Set.Function + " is told to set 0 bytes")
          .note(Set.At, "the value comes before the count");
      return true;
    }
    Found->assume(Assumption::Unintended);
    reportAt(
        Report, Set, *Found,
        formatv(
            "{0} sets every byte to {1}, which does not make each element {2}",
            Set.Function, *Value & 0xff, *Value))
        .note(Set.At, "fill it with a kernel or thrust::fill");
    return true;
  }

private:
  static bool repeatsOneByte(int64_t Value) {
    const auto Word = static_cast<uint32_t>(Value);
    return Word == (Word & 0xff) * 0x01010101U ||
           Word == (Word & 0xff) * 0x0101U;
  }

  /// Whether \p Bytes is all of \p Side, or one row of it.
  static bool isWhole(const Buffer &Side, Term Bytes) {
    const Object *O = soleObject(Side.Pointer);
    if (Side.Pitch && idealised(Side.Pitch) == idealised(Bytes))
      return true;
    return O && O->Size && !Side.Pitch && Side.Pointer == O->Address &&
           idealised(O->Size) == idealised(Bytes);
  }

  /// Whether the `sizeof` is that of the pointer to \p Side, or of its vector.
  static bool measuresHandle(const Transfer &T, const Buffer &Side) {
    const auto *Sizeof = T.Count.MadeWith.Sizeof;
    const clang::ValueDecl *Measured = Sizeof && !Sizeof->isArgumentType()
                                           ? namedBy(*Sizeof->getArgumentExpr())
                                           : nullptr;
    const Object *O = soleObject(Side.Pointer);
    if (!Measured || !Side.Argument || Side.IsSymbol)
      return false;
    if (O && O->Container && O->Container->Decl == Measured)
      return Measured->getType()->isRecordType();
    return Measured->getType()->isPointerType() &&
           Measured == namedBy(*Side.Argument->IgnoreParenCasts());
  }

  void checkMiscount(const Transfer &T) {
    for (const Buffer *Side : T.Sides) {
      const TypeRef Element = elementOf(*Side);
      const std::optional<Miscount> How = suspectMiscount(T.Count, Element);
      // A side that it fills exactly, in units of its own, is a view of the
      // other.
      if (!How || llvm::any_of(T.Sides, [&](const Buffer *Other) {
            return elementOf(*Other).bytes() != Element.bytes() &&
                   isWhole(*Other, T.Bytes);
          }))
        continue;
      const bool Shown =
          How->Is == Kind::PartlyScaled
              ? llvm::all_of(T.Sides,
                             [&](const Buffer *Other) {
                               return elementOf(*Other).bytes() ==
                                      Element.bytes();
                             })
              : (isWhole(*Side, How->Meant) && !isChunk(T, *Side) &&
                 !isSwept(T, *Side)) ||
                    measuresHandle(T, *Side);
      const std::optional<Witness> Found =
          Shown ? findPath(Run, T.E) : std::nullopt;
      if (!Found)
        continue;
      FindingBuilder Finding =
          reportMiscount(Report, T.E, *Found, T.Count, *How);
      if (const Object *O = soleObject(Side->Pointer))
        noteOrigin(Finding, *O);
      for (const Buffer *Other : T.Sides)
        if (const Object *O = soleObject(Other->Pointer);
            O && How->Is == Kind::PartlyScaled)
          Report.blame(O->Origin);
      return;
    }
  }

  /// Whether the same count is used further into the buffer, for its other
  /// parts.
  [[nodiscard]] bool isChunk(const Transfer &T, const Buffer &Side) const {
    return llvm::any_of(Run.Events.of<Copy>(), [&](const Copy *Other) {
      return Other->Bytes == T.Bytes &&
             llvm::any_of(
                 std::array{&Other->To, &Other->From}, [&](const Buffer *B) {
                   return soleObject(B->Pointer) == soleObject(Side.Pointer) &&
                          B->Pointer != Side.Pointer;
                 });
    });
  }

  /// Whether the same call moves other amounts of this buffer too, so that one
  /// of them equals its count of elements by chance.
  [[nodiscard]] bool isSwept(const Transfer &T, const Buffer &Side) const {
    return llvm::any_of(Run.Events.of<Copy>(), [&](const Copy *Other) {
      return Other->At == T.E.At && Other->Bytes != T.Bytes &&
             (Other->To.Pointer == Side.Pointer ||
              Other->From.Pointer == Side.Pointer);
    });
  }

  bool checkOverrun(const Transfer &T, const Buffer &Side) {
    for (const Target &To : targetsOf(Side.Pointer)) {
      // Constant memory has a rule of its own.
      if (!To.Pointee || !To.Pointee->Size ||
          To.Pointee->Where == Space::Constant)
        continue;
      const Term End = To.Offset + reachOf(Side, T.Bytes, T.Rows);
      const Term Reached = both(T.E.condition(), To.Condition);
      const Term Last = inLastRounds(End, T.E);
      const Term Size =
          Last == End ? To.Pointee->Size : inLastRounds(To.Pointee->Size, T.E);
      std::optional<Witness> Found =
          findWitness(Run, Last == End ? Reached : inLastRounds(Reached, T.E),
                      {Last, Size}, [](llvm::ArrayRef<Term> Values) {
                        return less(idealised(Values[1]), idealised(Values[0]));
                      });
      if (!Found)
        continue;
      const Term Chosen = assuming(To.Condition, T.E.condition());
      Found->assume(hasUnfollowedResult(Chosen) ? Assumption::UnrelatedUnknowns
                                                : Assumption::HostChoice,
                    !Chosen.isTrue());
      if (Found->sure() == Certainty::Possible)
        continue;
      reportOverrun(T, Side, *To.Pointee, Last, Size, *Found);
      return true;
    }
    return false;
  }

  void reportOverrun(const Transfer &T, const Buffer &Side, const Object &O,
                     Term End, Term Size, const Witness &Found) {
    Report.blame(O.Origin);
    const TypeRef Element = elementOf(Side);
    const Allocation *Made = allocationOf(Run, O);
    if (Made && Made->Count.Argument)
      if (const auto How = suspectMiscount(Made->Count, Element);
          How && How->Meant && idealised(How->Meant) == idealised(End)) {
        reportMiscount(Report, *Made, Found, Made->Count, *How)
            .note(T.E.At,
                  formatv("{0} takes it to have {1} bytes", actorOf(T.E),
                          grouped(Found.Values.valueOf(End))));
        return;
      }
    if (const auto How = suspectMiscount(T.Count, Element);
        How && How->Meant && isWhole(Side, How->Meant)) {
      FindingBuilder Finding =
          reportMiscount(Report, T.E, Found, T.Count, *How);
      noteOrigin(Finding, O);
      return;
    }
    FindingBuilder Finding = reportAt(
        Report, T.E, Found,
        formatv("{0} {1} {2} up to byte {3}, but it has {4} bytes",
                actorOf(T.E), &Side == T.Sides.front() ? "writes" : "reads",
                O.quoted(), grouped(Found.Values.valueOf(End)),
                grouped(Found.Values.valueOf(Size))),
        {End, Size});
    noteOrigin(Finding, O);
    Finding.note(
        T.E.At,
        "take the count from the smaller buffer, or make that one larger");
  }

  const HostRun &Run;
  Reporter &Report;
};

} // namespace

void checkTransfers(const HostRun &Run, Reporter &Report) {
  TransferCheck Check(Run, Report);
  for (const Event &E : Run.Events.all()) {
    if (const auto *Moved = dyn_cast<Copy>(&E))
      Check.check({E,
                   {&Moved->To, &Moved->From},
                   Moved->Bytes,
                   Moved->Rows,
                   Moved->Count});
    else if (const auto *Set = dyn_cast<Fill>(&E);
             Set && !Check.checkValue(*Set))
      Check.check({E, {&Set->To}, Set->Bytes, Set->Rows, Set->Count});
  }
}

} // namespace cudatidy
