// The verbs that make, use, copy and release memory and handles.
#include "evaluator/library/Summaries.h"
#include "evaluator/library/rows/RowCall.h"
#include "trace/Uses.h"

using namespace clang;

namespace cudatidy {
namespace {

using Side = Operand::Side;

constexpr int64_t DefaultDirection = 4;

/// A space that a script can name; any other is not known.
Space spaceOf(RowCall &R, const RowValue &Value) {
  for (const Space Where :
       {Space::Device, Space::Managed, Space::Pinned, Space::Heap, Space::Array,
        Space::Stream, Space::Event, Space::Handle})
    if (R.constant(Value) == static_cast<int64_t>(Where))
      return Where;
  return Space::Unknown;
}

Family familyOf(const RowCall &R, Space Where) {
  if (R.Work.Of == Vendor::Project)
    return Family::Project;
  switch (Where) {
  case Space::Pinned:
    // That of a pool goes back to it as the device's memory does.
    return R.Work.Stream ? Family::Cuda : Family::CudaHost;
  case Space::Array:
    return Family::Array;
  case Space::Stream:
    return Family::Stream;
  case Space::Event:
    return Family::Event;
  case Space::Handle:
    return Family::Handle;
  default:
    return Family::Cuda;
  }
}

ByteCount countOf(RowCall &R, const RowValue &Bytes) {
  const Term Value = R.read(Bytes);
  return {Value, Bytes.Address ? nullptr : Bytes.Argument,
          Value ? R.E.scaleOf(Value) : Scale(),
          !Bytes.Address && Bytes.Type.isNull()};
}

/// Stores what \p Made makes in \p Place, and names it after that.
void deliver(RowCall &R, Allocation &Made, const RowValue &Place) {
  if (!Place.Address)
    return;
  const Expr *Slot =
      Place.Argument ? Place.Argument->IgnoreParenCasts() : nullptr;
  const QualType Pointer =
      Slot ? Slot->getType()->getPointeeType() : Place.Type;
  if (!Pointer.isNull() && Pointer->isPointerType() &&
      !Pointer->isVoidPointerType() && !Made.Made->isHandle())
    Made.Made->Type = R.E.typeRef(Pointer->getPointeeType());
  Made.Destination = Place.Address;
  const auto *Address = dyn_cast_if_present<UnaryOperator>(Slot);
  const bool IsNumber = !Place.Type.isNull() && Place.Type->isIntegerType();
  // Copies of a number are not tracked as those of a pointer are.
  Made.Made->Escaped = IsNumber;
  R.E.store({Place.Address}, Made.Made->Address,
            IsNumber ? Place.Type : QualType(R.E.context().VoidPtrTy),
            Address ? Address->getSubExpr() : R.C.Site);
}

/// `allocates(place, space, bytes, counted)`: the last is the argument that the
/// size was made from, if it is not the size.
void allocate(RowCall &R, Given A) {
  const Space Where = spaceOf(R, A[1]);
  Allocation &Made =
      allocateObject(R.E, R.C, Where, familyOf(R, Where), R.read(A[2]));
  Made.Count = countOf(R, A[A[3] ? 3 : 2]);
  Made.Stream = R.takeStream();
  if (R.Device && Made.Made->Device)
    Made.Made->Device = R.Device;
  else if (const Object *On = Made.Stream ? soleObject(Made.Stream) : nullptr)
    Made.Made->Device = Made.Made->Device ? On->Device : Term();
  if (Made.From == Family::Project)
    Made.Made->Device = R.Device;
  deliver(R, Made, A[0]);
}

/// `creates(place, kind, flags)`
void create(RowCall &R, Given A) {
  const Space Kind = spaceOf(R, A[1]);
  Allocation &Made = allocateObject(R.E, R.C, Kind, familyOf(R, Kind), {});
  const Term Flags = R.read(A[2]);
  Made.Flags = Flags ? Flags : R.E.pool().constant(0);
  deliver(R, Made, A[0]);
}

/// `releases(pointer, space)`
void release(RowCall &R, Given A) {
  const Term Pointer = R.read(A[0]);
  if (!Pointer)
    return;
  auto &Event = emitApi<Release>(R.E, R.C);
  Event.Pointer = Pointer;
  Event.By = familyOf(R, spaceOf(R, A[1]));
  Event.Stream = R.takeStream();
  R.Work.Handles.clear();
}

void reset(RowCall &R, Given /*A*/) {
  auto &Event = emitApi<Release>(R.E, R.C);
  Event.Pointer = R.E.pool().constant(0);
  Event.By = Family::Reset;
}

/// \p Count elements of \p Each bytes, or else of what \p Pointer points to.
std::pair<Term, int64_t> extentOf(RowCall &R, const RowValue &Pointer,
                                  const RowValue &Count, const RowValue &Each) {
  const Term Elements = R.read(Count);
  Term Width = R.read(Each);
  if (const TypeRef Element = R.elementOf(Pointer); !Width && Element)
    Width = R.E.pool().constant(Element.bytes());
  if (!Elements || !Width)
    return {Term(), 1};
  return {Elements * Width, std::max<int64_t>(Width.constant().value_or(1), 1)};
}

/// `uses(side, direction, pointer, count, each, dense)`
void use(RowCall &R, Given A) {
  Operand Used = {.Name = A[2].Text, .Pointer = R.read(A[2]), .When = R.when()};
  if (!Used.Pointer)
    return;
  std::tie(Used.Bytes, Used.ElementBytes) = extentOf(R, A[2], A[3], A[4]);
  const int64_t On = R.constant(A[0]).value_or(-1);
  Used.On = Range{0, static_cast<int64_t>(Side::Anywhere)}.contains(On)
                ? static_cast<Side>(On)
                : Side::Anywhere;
  if (R.Work.Of == Vendor::Thrust && !isDeviceIterator(A[2].Type))
    Used.On = R.PlainSide;
  const int64_t Direction = R.constant(A[1]).value_or(Reading | Writing);
  Used.Reads = (Direction & Reading) != 0;
  Used.Writes = (Direction & Writing) != 0;
  Used.Dense = !A[5] || R.constant(A[5]).value_or(0) != 0;
  if (!Used.Bytes || !Used.Bytes.isFalse())
    R.Work.Operands.push_back(Used);
}

/// `holds(pointer, count, each, space)`, of memory from out of sight.
void hold(RowCall &R, Given A) {
  const Term Pointer = A[0].Address && A[0].Type.isNull()
                           ? R.E.peek({A[0].Address}, Scalar::pointer())
                           : R.read(A[0]);
  Object *Memory = Pointer ? soleObject(Pointer) : nullptr;
  if (!Memory || Memory->Serial != 0 || Memory->Decl ||
      Pointer != Memory->Address)
    return;
  if (const Term Bytes = extentOf(R, A[0], A[1], A[2]).first)
    Memory->Size =
        Memory->Size ? select(R.E.guard(), Bytes, Memory->Size) : Bytes;
  if (A[3] && Memory->Where == Space::Unknown) {
    Memory->Where = spaceOf(R, A[3]);
    Memory->Watched = Memory->Where != Space::Unknown && !Memory->isPageable();
  }
}

/// `pitched(pointer, pitch, skipped)`
RowValue pitched(RowCall &R, Given A) {
  RowValue Made = A[0];
  Made.Pitch = R.read(A[1]);
  Made.Skipped = R.read(A[2]);
  return Made;
}

/// `symbol(variable, offset)`
RowValue symbol(RowCall &R, Given A) {
  RowValue Made = A[0];
  const Term Start = Made.Address ? Made.Address : Made.Number;
  if (!Start)
    return {};
  if (Made.Address && Made.Argument)
    Made.Pointee = R.E.typeRef(Made.Argument->getType()).element().Type;
  const Term Offset = R.read(A[1]);
  Made.Number = Offset ? Start + Offset : Start;
  Made.Address = {};
  Made.IsSymbol = true;
  return Made;
}

Buffer bufferOf(RowCall &R, const RowValue &Value) {
  const Term Pointer = R.read(Value);
  return {Pointer ? Pointer : R.E.memory().unknown(Scalar::pointer()),
          Value.Pitch,
          Value.Skipped,
          R.E.typeRef(Value.Pointee),
          Value.Address ? nullptr : Value.Argument,
          Value.IsSymbol};
}

/// The fields that a copy and a fill share. Without `on`, it is one of those
/// whose names have no `Async`.
template <typename T>
T &startTransfer(RowCall &R, const RowValue &To, const RowValue &Bytes,
                 const RowValue &Rows) {
  TermPool &Pool = R.E.pool();
  auto &Event = emitApi<T>(R.E, R.C);
  Event.To = bufferOf(R, To);
  Event.Count = countOf(R, Bytes);
  if (!Event.Count.Bytes)
    Event.Count.Bytes = Pool.result(Scalar::size().range());
  Event.Bytes = Event.Count.Bytes;
  Event.Rows = R.read(Rows) ? R.read(Rows) : Pool.constant(1);
  Event.Async = bool(R.Work.Stream);
  Event.Stream = Event.Async ? R.takeStream() : Pool.constant(0);
  return Event;
}

/// An array's shape is in the fields of its handle, which no copy touches.
void forgetContents(RowCall &R, Term Pointer) {
  for (const Target &T : targetsOf(Pointer))
    if (T.Pointee && T.Pointee->Where != Space::Array)
      R.E.memory().forget(*T.Pointee);
}

/// `copies(to, from, bytes, kind, rows)`
void copy(RowCall &R, Given A) {
  auto &Event = startTransfer<Copy>(R, A[0], A[2], A[4]);
  Event.From = bufferOf(R, A[1]);
  const Term Kind = R.read(A[3]);
  Event.Direction = Kind ? Kind : R.E.pool().constant(DefaultDirection);
  Event.DirectionArgument = A[3].Address ? nullptr : A[3].Argument;
  // A copy that a graph makes later moves what its source holds by then.
  if (A[4] || A[0].Pitch || A[1].Pitch ||
      (Event.Async && llvm::is_contained(possiblyRecorded(R.E.run()), &Event)))
    forgetContents(R, Event.To.Pointer);
  else
    R.E.memory().copy(Event.To.Pointer, Event.From.Pointer, Event.Bytes,
                      R.E.guard());
}

/// `fills(to, byte, bytes, rows)`
void fill(RowCall &R, Given A) {
  auto &Event = startTransfer<Fill>(R, A[0], A[2], A[3]);
  const Term Value = R.read(A[1]);
  Event.Value = Value ? Value : R.E.pool().result({});
  Event.ValueArgument = A[1].Address ? nullptr : A[1].Argument;
  forgetContents(R, Event.To.Pointer);
}

/// Calls \p Visit on each object that \p Pointer may lead to.
void forEachObject(RowCall &R, const RowValue &Pointer,
                   llvm::function_ref<void(Object &)> Visit) {
  if (const Term Value = R.read(Pointer))
    for (const Target &T : targetsOf(Value))
      if (T.Pointee)
        Visit(*T.Pointee);
}

void pin(RowCall &R, Given A) {
  if (const Term Pointer = R.read(A[0]))
    emitApi<Registration>(R.E, R.C).Pointer = Pointer;
  forEachObject(R, A[0], [](Object &O) { O.Watched = true; });
}

void map(RowCall &R, Given A) {
  forEachObject(R, A[0], [](Object &O) { O.Mapped = true; });
}

void belong(RowCall &R, Given A) {
  forEachObject(R, A[0], [&](Object &O) { O.Device = R.read(A[1]); });
}

void back(RowCall &R, Given A) {
  forEachObject(R, A[0], [&](Object &O) { O.Backing = R.read(A[1]); });
  // Whoever has the texture can ask it for its memory.
  forEachObject(R, A[1], [](Object &O) { O.Escaped = true; });
}

void forget(RowCall &R, Given A) {
  for (const RowValue &Pointer : A.all())
    forEachObject(R, Pointer, [&](Object &O) { R.E.memory().forget(O); });
}

void keep(RowCall &R, Given A) {
  for (const RowValue &Pointer : A.all())
    forEachObject(R, Pointer,
                  [&](Object &O) { R.E.memory().escape(O.Address); });
}

void answer(RowCall &R, Given A) {
  if (A.all().empty() && R.C.Callee)
    query(R.E, R.C);
  for (const RowValue &Pointer : A.all())
    if (const TypeRef Answer = R.elementOf(Pointer); Answer && R.read(Pointer))
      R.E.forget(R.read(Pointer), R.E.pool().constant(Answer.bytes()));
}

/// The address is that of device memory, unlike the variable's own on the host.
RowValue symbolAddress(RowCall &R, Given A) {
  auto &Event = emitApi<SymbolQuery>(R.E, R.C);
  Event.Symbol = bufferOf(R, A[0]);
  Object &Alias = R.E.memory().lasting(Space::Device);
  Alias.Origin = Event.At;
  Alias.Device = Event.Device;
  if (Object *Variable = soleObject(Event.Symbol.Pointer);
      Variable && Variable->Decl && Variable->Watched) {
    Alias.Size = Variable->Size;
    Alias.Type = Variable->Type;
    Alias.Name = Variable->Name;
    R.E.memory().forgetReachable(*Variable);
  }
  return {Alias.Address};
}

void encode(RowCall &R, Given /*A*/) {
  if (R.Work.Of != Vendor::Project && !encodeTensorMap(R.E, R.C))
    R.E.handOver(R.C);
}

constexpr auto Verbs = std::to_array<Verb>({
    {"allocates", 3, statement<allocate>},
    {"creates", 2, statement<create>},
    {"releases", 1, statement<release>},
    {"resetsDevice", 0, statement<reset>},
    {"uses", 3, statement<use>},
    {"holds", 2, statement<hold>},
    {"pitched", 2, pitched},
    {"symbol", 1, symbol},
    {"copies", 3, statement<copy>},
    {"fills", 3, statement<fill>},
    {"pins", 1, statement<pin>},
    {"maps", 1, statement<map>},
    {"belongsTo", 2, statement<belong>},
    {"samples", 2, statement<back>},
    {"forgets", 1, statement<forget>},
    {"keeps", 1, statement<keep>},
    {"answers", 0, statement<answer>},
    {"addressOnDevice", 1, symbolAddress},
    {"encodesTensorMap", 0, statement<encode>},
});

} // namespace

ArrayRef<Verb> memoryVerbs() { return Verbs; }

} // namespace cudatidy
