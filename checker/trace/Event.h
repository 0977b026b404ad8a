// What the evaluator records, on the host and in kernels alike.
#pragma once

#include "trace/Gap.h"
#include "trace/Object.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Casting.h"

#include <memory>
#include <vector>

namespace cudatidy {

struct Loop;

/// One link of the chain of calls that led to an event.
struct CallSite {
  Place At;
  const clang::FunctionDecl *Callee = nullptr; ///< Null in another unit.
  const CallSite *Caller = nullptr;
  std::string Name; ///< The callee's.
  Term Returns;     ///< When it comes back.
};

struct Event {
  enum class Kind : uint8_t {
    Loop,
    Access,
    Widening,
    IndirectCall,
    // In kernels.
    Barrier,
    Fence,
    ProxyFence,
    RegisterLimit,
    Commit,
    GroupWait,
    Rendezvous,
    Mbarrier,
    DependencyWait,
    WarpOperation,
    Exit,
    // On the host.
    Allocation,
    Release,
    Copy,
    Fill,
    Launch,
    DeviceCall,
    Wait,
    Record,
    Registration,
    SymbolQuery,
    SharedOptIn,
    PeerAccess,
    GraphStep,
    HostCallback,
    ThreadStep,
    OpaqueCall,
  };

  explicit Event(Kind Is) : Is(Is) {}
  virtual ~Event() = default;

  Kind Is;
  unsigned Index = 0; ///< In its trace.
  Place At;           ///< Always in the project's code, if any led here.
  const CallSite *Via = nullptr;
  const Loop *Inside = nullptr;
  /// When it happens, within a round of each loop around it.
  Term Guard;
  /// What asserts, and checks that exit or throw, have established by then.
  Term Facts;

  /// `Guard` and `Facts` together.
  [[nodiscard]] Term condition() const { return both(Guard, Facts); }
};

/// An event whose own fields are in a plain struct, so that Fields.h does not
/// compile until it lists them all.
template <Event::Kind K, typename OwnFields> struct EventOf : Event, OwnFields {
  using Fields = OwnFields;

  EventOf() : Event(K) {}
  static bool classof(const Event *E) { return E->Is == K; }
};

struct NoFields {};

/// A loop that was not unrolled. The events of one round, with a symbolic
/// iteration, follow it in the trace.
struct LoopFields {
  unsigned End = 0; ///< The index after its last event.
  Term Iteration;
  Term Continues; ///< When a round is followed by another.
  std::vector<const Recurrence *> Variables;
};
struct Loop : EventOf<Event::Kind::Loop, LoopFields> {
  [[nodiscard]] bool contains(const Event &E) const {
    return Index < E.Index && E.Index < End;
  }
};

/// An array inside a larger object, which an index may not leave.
struct MemberArray {
  const clang::ValueDecl *Decl = nullptr;
  Term Start; ///< An address in an lvalue, and an offset in an event.
  int64_t Bytes = 0;
};

/// How the end of an asynchronous access is observed.
enum class Queue : uint8_t {
  None, ///< It is not asynchronous.
  // A thread's groups of these end in order.
  Copy,      ///< `cp.async`
  BulkRead,  ///< The source of a bulk store.
  BulkWrite, ///< Its destination.
  Mma,       ///< A wgmma, which the first thread of its warpgroup stands for.
  /// A bulk load, which ends with the phase that the event before it signals.
  Transaction,
};

/// The threads for which an atomic or a fence is one, from the fewest to the
/// most.
enum class Reach : uint8_t { Block, Cluster, Device };

struct AccessFields {
  enum class Mode : uint8_t {
    Read,
    Write,
    Atomic,
    Opaque, ///< Code that is not modelled may do anything to the object.
  };

  Mode How = Mode::Read;
  Object *Target = nullptr; ///< Null for an access through a null pointer.
  Term Aims; ///< The part of the guard under which the pointer leads there.
  Term Offset;
  Term Peer; ///< A block of the cluster, by rank; null or -1 for its own.
  int64_t Width = 1;
  Term Length; ///< In place of `Width`, for one that covers a whole range.
  int64_t Alignment = 1; ///< What the instruction needs.
  TypeRef Type;
  Term Value; ///< Read or written; null if not known.
  MemberArray Member;
  /// The kernel's parameter, if another one leads to this object too and either
  /// is `__restrict__`.
  const clang::ValueDecl *Through = nullptr;
  bool Volatile = false;
  /// It stands for what a library does, so only its order is exact.
  bool Summarised = false;
  bool Counts = false;    ///< An atomic that adds or subtracts.
  bool Exchanges = false; ///< An atomic that stores `Value` whatever was there.
  bool Awaits =
      false; ///< An atomic that a library repeats until a signal comes.
  Queue Async = Queue::None;
  bool ReadOnly = false;       ///< An opaque one, through a pointer to const.
  Reach Scope = Reach::Device; ///< Of an atomic.

  [[nodiscard]] bool writes() const { return How != Mode::Read && !ReadOnly; }
  [[nodiscard]] bool isAsync() const { return Async != Queue::None; }
  /// Whether ordinary accesses to the same bytes need a proxy fence before it.
  [[nodiscard]] bool usesAsyncProxy() const {
    return isAsync() && Async != Queue::Copy;
  }
  [[nodiscard]] bool overwrites() const {
    return How == Mode::Write || Exchanges;
  }
};
using Access = EventOf<Event::Kind::Access, AccessFields>;

/// 32-bit arithmetic whose result is widened, or added to a pointer.
struct WideningFields {
  Term Exact; ///< The result with unlimited bits.
  Range Fits;
  TypeRef Type;
  bool IntoPointer = false;
  /// The expression that is widened, for a fix.
  const clang::Expr *Operand = nullptr;
};
using Widening = EventOf<Event::Kind::Widening, WideningFields>;

/// A call through a function pointer or a virtual table.
struct IndirectCallFields {
  const Object *Code = nullptr;
  const clang::FunctionDecl *Virtual = nullptr; ///< Null for a pointer.
};
using IndirectCall = EventOf<Event::Kind::IndirectCall, IndirectCallFields>;

struct BarrierFields {
  enum class Scope : uint8_t {
    Block,
    Grid,
    Group,   ///< Consecutive threads, `GroupSize` of them.
    Unknown, ///< Code that is not modelled, which may order anything.
  };

  Scope Among = Scope::Block;
  int64_t GroupSize = 0;
  Term Mask; ///< The lanes that take part, of a warp; null for all.
  /// What each thread gives to a barrier that reduces, and what all get back.
  Term Vote, Result;
  /// For a collective of CUB's: the blocks that it works for, in threads.
  Range Suits;
};
using Barrier = EventOf<Event::Kind::Barrier, BarrierFields>;

struct FenceFields {
  Reach Scope = Reach::Device;
  bool Releases = true, Acquires = true;
};
using Fence = EventOf<Event::Kind::Fence, FenceFields>;

/// `fence.proxy.async`, or for registers `wgmma.fence`.
struct ProxyFenceFields {
  bool OfRegisters = false;
};
using ProxyFence = EventOf<Event::Kind::ProxyFence, ProxyFenceFields>;

/// `setmaxnreg`
struct RegisterLimitFields {
  int64_t Count = 0; ///< For each thread.
};
using RegisterLimit = EventOf<Event::Kind::RegisterLimit, RegisterLimitFields>;

/// A thread closes a group of the asynchronous accesses that it has started.
struct CommitFields {
  Queue Of = Queue::Copy;
};
using Commit = EventOf<Event::Kind::Commit, CommitFields>;

/// A thread waits for its own groups.
struct GroupWaitFields {
  Queue Of = Queue::Copy;
  /// So many of the newest stay in flight. If it is null, nothing does, not
  /// even what is in no group yet.
  Term Spared;
};
using GroupWait = EventOf<Event::Kind::GroupWait, GroupWaitFields>;

/// A named barrier or the cluster's, at which warps meet from any place.
struct RendezvousFields {
  Term Id;    ///< Null for the cluster's.
  Term Count; ///< Of threads; null for all that have not exited.
  bool Arrives = true, Waits = true;
  bool Relaxed = false; ///< The arrival publishes no stores.
};
using Rendezvous = EventOf<Event::Kind::Rendezvous, RendezvousFields>;

/// An operation on a barrier object in shared memory.
struct MbarrierFields {
  enum class Operation : uint8_t {
    Init, ///< For `Value` arrivals, or else for the threads that do this.
    Invalidate,
    Arrive,      ///< `Value` times. `Result` is the phase.
    Drop,        ///< Likewise, and later phases expect so many fewer.
    Expect,      ///< `Value` more bytes.
    Complete,    ///< `Value` bytes; null if the count is not known.
    TrackCopies, ///< The phase covers the thread's `cp.async` copies so far.
    WaitParity,  ///< For the phase whose parity is `Value`.
    WaitPhase,   ///< For the phase that an arrival returned as `Value`.
  };

  Operation Does = Operation::Arrive;
  Object *Target = nullptr;
  Term Offset, Peer; ///< As of an access.
  Term Value;
  /// A symbol. A wait has one only if it is a test, which need not succeed.
  Term Result;
  /// For `Init`: a library drops the threads that leave.
  bool ExcusesExits = false;
  /// An arrival publishes no stores, and a wait learns of none.
  bool Relaxed = false;
  Reach Scope = Reach::Block; ///< Of an arrival.

  [[nodiscard]] bool waits() const { return Does >= Operation::WaitParity; }
};
using Mbarrier = EventOf<Event::Kind::Mbarrier, MbarrierFields>;

/// A kernel that may overlap the one before it waits for that to end.
using DependencyWait = EventOf<Event::Kind::DependencyWait, NoFields>;

/// A shuffle, vote or other intrinsic that the lanes of a mask run together.
struct WarpOperationFields {
  std::string Name;
  Term Mask;   ///< Null where a library picks the right one.
  Term Source; ///< The rank in the block of the thread that a shuffle reads.
  Term Width;
  Term Result;
  bool Maskless = false;
};
using WarpOperation = EventOf<Event::Kind::WarpOperation, WarpOperationFields>;

/// A thread leaves the kernel early, or a host function gives up on an error.
struct ExitFields {
  bool Aborts = false; ///< By a failed assertion or a trap.
};
using Exit = EventOf<Event::Kind::Exit, ExitFields>;

/// Events in the order of the program's text, with calls followed, and the
/// places where some may be missing.
class Trace {
public:
  struct Mark {
    size_t Events = 0, Gaps = 0;
    bool operator==(const Mark &) const = default;
  };

  [[nodiscard]] unsigned size() const { return Events.size(); }
  const Event &operator[](unsigned Index) const { return *Events[Index]; }

  [[nodiscard]] auto all() const { return llvm::make_pointee_range(Events); }
  template <typename T> [[nodiscard]] std::vector<const T *> of() const {
    std::vector<const T *> Found;
    for (const Event &E : all())
      if (const auto *Match = llvm::dyn_cast<T>(&E))
        Found.push_back(Match);
    return Found;
  }

  template <typename T> T &add() {
    auto Added = std::make_unique<T>();
    T &Result = *Added;
    Result.Index = size();
    Events.push_back(std::move(Added));
    return Result;
  }

  [[nodiscard]] llvm::ArrayRef<Gap> gaps() const { return Gaps; }
  void addGap(Gap Made) { Gaps.push_back(std::move(Made)); }

  [[nodiscard]] Mark mark() const { return {Events.size(), Gaps.size()}; }
  /// Drops what has been added since \p Earlier.
  void rollBack(Mark Earlier) {
    Events.resize(Earlier.Events);
    Gaps.resize(Earlier.Gaps);
  }

private:
  std::vector<std::unique_ptr<Event>> Events;
  std::vector<Gap> Gaps;
};

} // namespace cudatidy
