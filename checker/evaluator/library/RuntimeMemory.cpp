// The runtime's allocations, copies and fills.
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

/// `cudaMallocPitch` pads a row to this on every current GPU.
constexpr int64_t PitchAlignment = 512;
constexpr int64_t DefaultDirection = 4;

void deliver(Evaluator &E, Call &C, Allocation &Event) {
  Event.Destination = C.Values[0];
  const Expr *Slot =
      C.Arguments[0] ? C.Arguments[0]->IgnoreParenCasts() : nullptr;
  if (Slot && Slot->getType()->isPointerType()) {
    const QualType Pointer = Slot->getType()->getPointeeType();
    if (Pointer->isPointerType() && !Pointer->isVoidPointerType())
      Event.Made->Type = E.typeRef(Pointer->getPointeeType());
  }
  const auto *Address = dyn_cast_if_present<UnaryOperator>(Slot);
  E.store({C.Values[0]}, Event.Made->Address, E.context().VoidPtrTy,
          Address ? Address->getSubExpr() : C.Site);
}

template <Space Where> bool allocate(Evaluator &E, Call &C) {
  if (E.onDevice())
    return false;
  Allocation &Event = allocateObject(
      E, C, Where, Where == Space::Pinned ? Family::CudaHost : Family::Cuda,
      C.Values[1]);
  Event.Count = byteCount(E, C, 1);
  Event.Stream = argumentNamed(C, "hStream", argumentNamed(C, "stream"));
  deliver(E, C, Event);
  return true;
}

bool allocatePitched(Evaluator &E, Call &C) {
  const Term Pitch =
      (C.Values[2] + (PitchAlignment - 1)) / PitchAlignment * PitchAlignment;
  E.poke({C.Values[1]}, Pitch, Scalar::size());
  Allocation &Event =
      allocateObject(E, C, Space::Device, Family::Cuda, Pitch * C.Values[3]);
  Event.Count = byteCount(E, C, 2);
  deliver(E, C, Event);
  return true;
}

template <Family By> bool release(Evaluator &E, Call &C) {
  if (E.onDevice())
    return false;
  auto &Event = emitApi<Release>(E, C);
  Event.Pointer = C.Values[0];
  Event.By = By;
  Event.Stream = C.Values.size() > 1 ? C.Values[1] : Term();
  return true;
}

Buffer bufferAt(const Evaluator &E, const Call &C, size_t Index) {
  return {.Pointer = C.Values[Index],
          .Element = E.typeRef(pointeeOf(C, Index)),
          .Argument = C.Arguments[Index]};
}

Buffer symbolAt(const Evaluator &E, const Call &C, size_t Index) {
  Buffer Result = bufferAt(E, C, Index);
  Result.Pointer = Result.Pointer + C.Values[3];
  Result.IsSymbol = true;
  if (C.Callee->getParamDecl(Index)->getType()->isReferenceType())
    Result.Element = E.typeRef(C.Arguments[Index]->getType()).element();
  return Result;
}

Copy &startCopy(Evaluator &E, Call &C, size_t Bytes, size_t Direction) {
  auto &Event = emitApi<Copy>(E, C);
  Event.Bytes = C.Values[Bytes];
  Event.Count = byteCount(E, C, Bytes);
  Event.Rows = E.pool().constant(1);
  Event.Direction = Direction != 0 ? C.Values[Direction]
                                   : E.pool().constant(DefaultDirection);
  Event.DirectionArgument = Direction != 0 ? C.Arguments[Direction] : nullptr;
  Event.Async = Event.Function.ends_with("Async");
  Event.Stream = argumentNamed(C, "stream", E.pool().constant(0));
  return Event;
}

enum class Sides : uint8_t { Plain, ToSymbol, FromSymbol, Peer };

template <Sides Are> bool copy(Evaluator &E, Call &C) {
  if (E.onDevice())
    return false;
  Copy &Event = Are == Sides::Peer
                    ? startCopy(E, C, 4, 0)
                    : startCopy(E, C, 2, Are == Sides::Plain ? 3 : 4);
  Event.To = Are == Sides::ToSymbol ? symbolAt(E, C, 0) : bufferAt(E, C, 0);
  Event.From = Are == Sides::FromSymbol
                   ? symbolAt(E, C, 1)
                   : bufferAt(E, C, Are == Sides::Peer ? 2 : 1);
  E.memory().copy(Event.To.Pointer, Event.From.Pointer, Event.Bytes, E.guard());
  return true;
}

bool copyRows(Evaluator &E, Call &C) {
  if (E.onDevice())
    return false;
  Copy &Event = startCopy(E, C, 4, 6);
  Event.Rows = C.Values[5];
  Event.To = bufferAt(E, C, 0);
  Event.To.Pitch = C.Values[1];
  Event.From = bufferAt(E, C, 2);
  Event.From.Pitch = C.Values[3];
  E.forget(C.Values[0]);
  return true;
}

template <bool HasRows> bool fill(Evaluator &E, Call &C) {
  if (E.onDevice())
    return false;
  constexpr size_t Value = HasRows ? 2 : 1;
  auto &Event = emitApi<Fill>(E, C);
  Event.To = bufferAt(E, C, 0);
  Event.To.Pitch = HasRows ? C.Values[1] : Term();
  Event.Value = C.Values[Value];
  Event.ValueArgument = C.Arguments[Value];
  Event.Bytes = C.Values[Value + 1];
  Event.Count = byteCount(E, C, Value + 1);
  Event.Rows = HasRows ? C.Values[4] : E.pool().constant(1);
  Event.Async = Event.Function.ends_with("Async");
  Event.Stream = argumentNamed(C, "stream", E.pool().constant(0));
  E.forget(C.Values[0]);
  return true;
}

bool registerMemory(Evaluator &E, Call &C) {
  emitApi<Registration>(E, C).Pointer = C.Values[0];
  for (const Target &T : targetsOf(C.Values[0]))
    if (T.Pointee)
      T.Pointee->Watched = true;
  return true;
}

bool devicePointer(Evaluator &E, Call &C) {
  E.poke({C.Values[0]}, C.Values[1], Scalar::pointer());
  for (const Target &T : targetsOf(C.Values[1]))
    if (T.Pointee)
      T.Pointee->Mapped = true;
  C.Result = E.pool().constant(0);
  return true;
}

/// The address is that of device memory, unlike the variable's own on the host.
bool symbolAddress(Evaluator &E, Call &C) {
  auto &Event = emitApi<SymbolQuery>(E, C);
  Event.Symbol = {
      .Pointer = C.Values[1], .Argument = C.Arguments[1], .IsSymbol = true};
  Object &Alias = E.memory().lasting(Space::Device);
  Alias.Origin = Event.At;
  if (Object *Variable = soleObject(C.Values[1]);
      Variable && Variable->Decl && Variable->Watched) {
    Alias.Size = Variable->Size;
    Alias.Type = Variable->Type;
    Alias.Name = Variable->Name;
    E.memory().forgetReachable(*Variable);
  }
  E.poke({C.Values[0]}, Alias.Address, Scalar::pointer());
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"cudaMalloc cudaMallocAsync cudaMallocFromPoolAsync", 2,
     allocate<Space::Device>},
    {"cudaMallocManaged", 2, allocate<Space::Managed>},
    {"cudaMallocHost cudaHostAlloc", 2, allocate<Space::Pinned>},
    {"cudaMallocPitch", 4, allocatePitched},
    {"cudaFree cudaFreeAsync", 1, release<Family::Cuda>},
    {"cudaFreeHost", 1, release<Family::CudaHost>},
    {"cudaStreamDestroy", 1, release<Family::Stream>},
    {"cudaEventDestroy", 1, release<Family::Event>},
    {"cudaMemcpy cudaMemcpyAsync", 4, copy<Sides::Plain>},
    {"cudaMemcpyToSymbol cudaMemcpyToSymbolAsync", 5, copy<Sides::ToSymbol>},
    {"cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync", 5,
     copy<Sides::FromSymbol>},
    {"cudaMemcpyPeer cudaMemcpyPeerAsync", 5, copy<Sides::Peer>},
    {"cudaMemcpy2D cudaMemcpy2DAsync", 7, copyRows},
    {"cudaMemset cudaMemsetAsync", 3, fill<false>},
    {"cudaMemset2D cudaMemset2DAsync", 5, fill<true>},
    {"cudaHostRegister", 1, registerMemory},
    {"cudaHostGetDevicePointer", 2, devicePointer},
    {"cudaGetSymbolAddress", 2, symbolAddress},
});

} // namespace

llvm::ArrayRef<SummaryEntry> runtimeMemorySummaries() { return Entries; }

} // namespace cudatidy
