// The one list of each event's fields, from which both its dump and its
// fingerprint are made. A list binds every member of its struct, so a new field
// does not compile until it is here.
#pragma once

#include "trace/HostEvent.h"

#include "llvm/ADT/StringExtras.h"

namespace cudatidy {

/// Calls `Visit(Name, Value)` for each of \p Values, with its name from the
/// comma-separated \p Names.
template <typename Visitor, typename... T>
void visitNamed(llvm::StringRef Names, Visitor &Visit, const T &...Values) {
  auto Name = llvm::split(Names, ", ").begin();
  ((Visit(*Name, Values), ++Name), ...);
}

#define FIELDS(TYPE, ...)                                                      \
  template <typename Visitor>                                                  \
  void forEachField(const TYPE &Whole, Visitor Visit) {                        \
    const auto &[__VA_ARGS__] = Whole;                                         \
    visitNamed(#__VA_ARGS__, Visit, __VA_ARGS__);                              \
  }

FIELDS(Event, Is, Index, At, Via, Inside, Guard, Facts)
FIELDS(LoopFields, End, Iteration, Continues, Variables)
FIELDS(Recurrence, Current, Initial, Next, Closed, AtExit, Final, Inexact)
FIELDS(MemberArray, Decl, Start, Bytes)
FIELDS(AccessFields, How, Target, Aims, Offset, Peer, Width, Length, Alignment,
       Type, Value, Member, Through, Volatile, Summarised, Counts, Exchanges,
       Awaits, Async, ReadOnly, Scope)
FIELDS(WideningFields, Exact, Fits, Type, IntoPointer, Operand)
FIELDS(IndirectCallFields, Code, Virtual)
FIELDS(BarrierFields, Among, GroupSize, Mask, Vote, Result, Suits)
FIELDS(FenceFields, Scope, Releases, Acquires)
FIELDS(ProxyFenceFields, OfRegisters)
FIELDS(RegisterLimitFields, Count)
FIELDS(CommitFields, Of)
FIELDS(GroupWaitFields, Of, Spared)
FIELDS(RendezvousFields, Id, Count, Arrives, Waits, Relaxed)
FIELDS(MbarrierFields, Does, Target, Offset, Peer, Value, Result, ExcusesExits,
       Relaxed, Scope)
FIELDS(WarpOperationFields, Name, Mask, Source, Width, Result, Maskless)
FIELDS(ExitFields, Aborts)
FIELDS(Range, Low, High)

FIELDS(ApiCall, Function, Call, Device)
FIELDS(Scale, Sizeof, Unit, MixedIn)
FIELDS(ByteCount, Bytes, Argument, MadeWith, IsDerived)
FIELDS(Buffer, Pointer, Pitch, Skipped, Element, Argument, IsSymbol)
FIELDS(AllocationFields, Made, From, Count, Destination, Stream, Flags)
FIELDS(ReleaseFields, Pointer, By, Stream)
FIELDS(CopyFields, To, From, Bytes, Rows, Direction, Stream, Async, Count,
       DirectionArgument)
FIELDS(FillFields, To, Value, Bytes, Rows, Stream, Async, ValueArgument, Count)
FIELDS(KernelTrace, Kernel, Device, Events, ThreadIdx, BlockIdx, BlockDim,
       GridDim, ClusterDim, Facts, UsesThreadAxis, UsesBlockAxis, SharedObjects,
       Complete)
FIELDS(Launch::PackedArgument, Pointer, Pointee)
FIELDS(LaunchFields, Kernel, Grid, Block, Cluster, SharedBytes, Stream,
       Arguments, Packed, Cooperative, Overlaps, Visible, Run, Exported)
FIELDS(Operand, Name, Pointer, Bytes, ElementBytes, When, On, Reads, Writes,
       Dense)
FIELDS(Requirement, Name, Is, Value, Bound, When, Reason)
FIELDS(DeviceCallFields, Callee, Of, Stream, Blocks, Operands, Requirements,
       Handles, Run, Storage, StorageBytes)
FIELDS(WaitFields, For, Waiter, Expects, External)
FIELDS(RecordFields, Marker, Stream, External)
FIELDS(PeerAccessFields, Peer)
FIELDS(GraphStepFields, Does, Graph, Stream, Subject, Others)
FIELDS(HostCallbackFields, Stream, Callee, End)
FIELDS(ThreadStepFields, Does)
FIELDS(RegistrationFields, Pointer)
FIELDS(SymbolQueryFields, Symbol)
FIELDS(SharedOptInFields, Kernel, Bytes)
FIELDS(OpaqueCallFields, Callee, Arguments, MayUseCuda, Exported, Outputs)

#undef FIELDS

template <typename Visitor> void forEachField(const NoFields &, Visitor) {}

/// Whether \p T has a list above.
template <typename T>
concept HasFields = requires(const T &Whole) {
  forEachField(Whole, [](llvm::StringRef, const auto &) {});
};

template <typename T, typename Visitor>
void visitAs(const Event &E, Visitor &Visit) {
  const auto &Own = static_cast<const T &>(E);
  forEachField(E, Visit);
  if constexpr (std::is_base_of_v<ApiCall, T>)
    forEachField(static_cast<const ApiCall &>(Own), Visit);
  forEachField(static_cast<const typename T::Fields &>(Own), Visit);
}

/// Calls \p Start with the name of \p E's kind, and then \p Visit for each
/// field that an event of that kind has.
template <typename Visitor>
void visitEvent(const Event &E, llvm::function_ref<void(llvm::StringRef)> Start,
                Visitor Visit) {
#define EVENT(NAME)                                                            \
  case Event::Kind::NAME:                                                      \
    Start(#NAME);                                                              \
    return visitAs<NAME>(E, Visit);
  switch (E.Is) {
    EVENT(Loop)
    EVENT(Access)
    EVENT(Widening)
    EVENT(IndirectCall)
    EVENT(Barrier)
    EVENT(Fence)
    EVENT(ProxyFence)
    EVENT(RegisterLimit)
    EVENT(Commit)
    EVENT(GroupWait)
    EVENT(Rendezvous)
    EVENT(Mbarrier)
    EVENT(DependencyWait)
    EVENT(WarpOperation)
    EVENT(Exit)
    EVENT(Allocation)
    EVENT(Release)
    EVENT(Copy)
    EVENT(Fill)
    EVENT(Launch)
    EVENT(DeviceCall)
    EVENT(Wait)
    EVENT(Record)
    EVENT(Registration)
    EVENT(SymbolQuery)
    EVENT(SharedOptIn)
    EVENT(PeerAccess)
    EVENT(GraphStep)
    EVENT(HostCallback)
    EVENT(ThreadStep)
    EVENT(OpaqueCall)
  }
#undef EVENT
}

} // namespace cudatidy
