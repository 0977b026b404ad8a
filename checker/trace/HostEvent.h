// The events that only host code has.
#pragma once

#include "frontend/Unit.h"
#include "trace/Event.h"

#include <array>

namespace clang {
class BinaryOperator;
class CallExpr;
class UnaryExprOrTypeTraitExpr;
} // namespace clang

namespace cudatidy {

struct ForeignCall;

struct ApiCall {
  llvm::StringRef Function;
  const clang::CallExpr *Call = nullptr; ///< Null for `new` and the like.
  Term Device;                           ///< The current GPU.
};

/// Null if \p E is not a call of a library function.
const ApiCall *apiCallOf(const Event &E);

/// The handles of the default streams, which 0 stands for one of.
constexpr int64_t LegacyStream = 1, PerThreadStream = 2;

/// An event that is a call of a library function.
template <Event::Kind K, typename OwnFields>
struct ApiEvent : EventOf<K, OwnFields>, ApiCall {};

/// The `sizeof` that made a number a count of bytes.
struct Scale {
  const clang::UnaryExprOrTypeTraitExpr *Sizeof =
      nullptr; ///< Null if none did.
  TypeRef Unit;
  /// The sum in which something with no `sizeof` was added to it, if any.
  const clang::BinaryOperator *MixedIn = nullptr;
};

/// An argument that is a count of bytes.
struct ByteCount {
  Term Bytes;
  const clang::Expr *Argument = nullptr;
  Scale MadeWith;
  bool IsDerived =
      false; ///< The library works it out from a count of elements.
};

/// Which function releases what an allocation returns.
enum class Family : uint8_t {
  Cuda,
  CudaHost,
  Malloc,
  New,
  Stream,
  Event,
  Container, ///< Its owner's destructor.
  Array,
  Handle,
  Project, ///< A function that the configuration describes.
  Reset,   ///< `cudaDeviceReset`, which releases all that a GPU has.
};

struct AllocationFields {
  Object *Made = nullptr;
  Family From = Family::Cuda;
  ByteCount Count;
  Term Destination; ///< Where the pointer is stored, if not returned.
  Term Stream;      ///< Set if it is stream-ordered.
  Term Flags;       ///< Of a stream or an event.
};
using Allocation = ApiEvent<Event::Kind::Allocation, AllocationFields>;

struct ReleaseFields {
  Term Pointer;
  Family By = Family::Cuda;
  Term Stream; ///< Set if it is stream-ordered.
};
using Release = ApiEvent<Event::Kind::Release, ReleaseFields>;

/// One side of a copy or a fill.
struct Buffer {
  Term Pointer;
  Term Pitch;   ///< Set for a two-dimensional one.
  Term Skipped; ///< In three dimensions, the rows between the slices.
  /// What the argument pointed to before it became `void *`.
  TypeRef Element;
  const clang::Expr *Argument = nullptr;
  bool IsSymbol = false; ///< The function takes a device variable here.
};

struct CopyFields {
  Buffer To, From;
  Term Bytes;     ///< Of one row.
  Term Rows;      ///< 1 unless it is two-dimensional.
  Term Direction; ///< A `cudaMemcpyKind`.
  Term Stream;
  bool Async = false;
  ByteCount Count;
  const clang::Expr *DirectionArgument = nullptr;
};
using Copy = ApiEvent<Event::Kind::Copy, CopyFields>;

struct FillFields {
  Buffer To;
  Term Value, Bytes, Rows, Stream;
  bool Async = false;
  const clang::Expr *ValueArgument = nullptr;
  ByteCount Count;
};
using Fill = ApiEvent<Event::Kind::Fill, FillFields>;

using Extents = std::array<Term, 3>;

/// What a kernel does under one launch, for a symbolic thread.
struct KernelTrace {
  const clang::FunctionDecl *Kernel = nullptr;
  const View *Device = nullptr;
  Trace Events;
  Extents ThreadIdx, BlockIdx;
  Extents BlockDim, GridDim; ///< Constants, or symbols for the launch's terms.
  Extents ClusterDim;        ///< Constants; null if not known.
  /// What the kernel asserts of its arguments and its launch.
  Term Facts;
  /// The axes that the kernel's own code asks about.
  std::array<bool, 3> UsesThreadAxis = {}, UsesBlockAxis = {};
  std::vector<const Object *> SharedObjects;
  /// False if some of its code was left out.
  bool Complete = true;

  [[nodiscard]] int64_t staticSharedBytes() const;
  /// The thread limit of `__launch_bounds__`, if any.
  [[nodiscard]] std::optional<int64_t> launchBound() const;
};

/// What `__cluster_dims__` says of \p Kernel; null extents if nothing.
Extents declaredCluster(const clang::FunctionDecl &Kernel, TermPool &Pool);

struct LaunchFields {
  /// An entry of the array that `cudaLaunchKernel` takes.
  struct PackedArgument {
    Term Pointer;
    TypeRef Pointee; ///< As the array's initialiser has it, if seen.
  };

  const clang::FunctionDecl *Kernel = nullptr; ///< Null if not known.
  Extents Grid, Block;
  Extents Cluster; ///< In blocks; null if not known.
  Term SharedBytes, Stream;
  /// A scalar's value, or the address of an aggregate or a reference.
  std::vector<Term> Arguments;
  std::vector<PackedArgument> Packed;
  bool Cooperative = false;
  /// It may start before the kernel before it on its stream has ended.
  bool Overlaps = false;
  /// False for the launch that stands in where the unit has none.
  bool Visible = true;
  /// Null if the kernel was not run. Equal launches may share one.
  std::shared_ptr<KernelTrace> Run;
  /// Set if another unit may have it.
  std::shared_ptr<const ForeignCall> Exported;

  /// What tells one launch from another of the same run.
  [[nodiscard]] std::vector<const void *> signature() const;
};
using Launch = ApiEvent<Event::Kind::Launch, LaunchFields>;

/// Memory that a library is given.
struct Operand {
  enum class Side : uint8_t {
    Device,
    Host,
    /// A number that the handle's pointer mode puts on that side.
    DeviceScalar,
    HostScalar,
    Anywhere,
  };

  std::string Name; ///< The parameter's.
  Term Pointer;
  Term Bytes; ///< From the pointer to the last one; null if not known.
  int64_t ElementBytes = 1;
  Term When; ///< Beyond the guard of the call.
  Side On = Side::Device;
  bool Reads = false, Writes = false;
  bool Dense = true; ///< It has no gaps, as a leading dimension may leave.
};

/// What a library demands of an argument.
struct Requirement {
  enum class Relation : uint8_t { AtLeast, AtMost, Equal, Multiple, Holds };

  std::string Name;
  Relation Is = Relation::Holds;
  Term Value, Bound;
  Term When; ///< Beyond the guard of the call.
  std::string Reason;
};

/// When \p Value does not stand in the relation \p Is to \p Bound.
Term isBroken(Requirement::Relation Is, Term Value, Term Bound);

/// Whose function a row of the table of calls describes.
enum class Vendor : uint8_t { Runtime, Library, Thrust, Cub, Project };

/// A call that a row describes, apart from its copies, allocations and the
/// like, which are events of their own.
struct DeviceCallFields {
  const clang::FunctionDecl *Callee = nullptr;
  Vendor Of = Vendor::Library;
  Term Stream; ///< Null if it puts no work on one.
  Term Blocks; ///< When it returns only after its work is done; may be null.
  std::vector<Operand> Operands;
  std::vector<Requirement> Requirements;
  std::vector<Term> Handles;
  /// A call of each functor.
  KernelTrace Run;
  /// CUB's temporary storage. If it is null, the bytes are what CUB asks for.
  Term Storage, StorageBytes;
};
using DeviceCall = ApiEvent<Event::Kind::DeviceCall, DeviceCallFields>;

/// The host, or a stream, waits for earlier work.
struct WaitFields {
  Term For;    ///< A stream or an event; null for the whole device.
  Term Waiter; ///< A stream; null for the host.
  /// It only needs the work to be done, as `cudaEventElapsedTime` does.
  bool Expects = false;
  bool External = false; ///< In a capture, it waits for work outside it.
};
using Wait = ApiEvent<Event::Kind::Wait, WaitFields>;

struct RecordFields {
  Term Marker, Stream;
  bool External = false; ///< In a capture, it marks the graph's runs.
};
using Record = ApiEvent<Event::Kind::Record, RecordFields>;

/// `cudaHostRegister`.
struct RegistrationFields {
  Term Pointer;
};
using Registration = ApiEvent<Event::Kind::Registration, RegistrationFields>;

/// `cudaGetSymbolAddress`.
struct SymbolQueryFields {
  Buffer Symbol;
};
using SymbolQuery = ApiEvent<Event::Kind::SymbolQuery, SymbolQueryFields>;

/// A kernel's limit on dynamic shared memory is raised.
struct SharedOptInFields {
  Term Kernel, Bytes;
};
using SharedOptIn = ApiEvent<Event::Kind::SharedOptIn, SharedOptInFields>;

/// The current GPU is allowed into the memory of another.
struct PeerAccessFields {
  Term Peer; ///< Null if any GPU may reach any other from here on.
};
using PeerAccess = ApiEvent<Event::Kind::PeerAccess, PeerAccessFields>;

/// A step in the making or the use of a graph. The work of a node that is made
/// by hand follows its step, on a stream of its own, which is the node.
struct GraphStepFields {
  enum class Operation : uint8_t {
    BeginCapture, ///< Of `Stream`, in the mode `Subject`.
    EndCapture,   ///< Of `Stream`, into `Graph`.
    Relax,        ///< The thread changes its mode of capture.
    AddNode,      ///< `Stream` joins `Graph`, after `Others`.
    AddEdge,      ///< In `Graph`, the node `Subject` comes after `Others`.
    /// The work on `Stream` replaces that of the node `Subject`, in `Graph` if
    /// that is set.
    Replace,
    Derive, ///< `Graph` becomes a copy of `Subject`.
    Alter,  ///< `Graph` changes in a way that is not followed.
    Run,    ///< `Graph` is launched on `Stream`.
  };

  Operation Does = Operation::Run;
  Term Graph, Stream, Subject;
  std::vector<Term> Others;
};
using GraphStep = ApiEvent<Event::Kind::GraphStep, GraphStepFields>;

/// A function of the host that a stream runs. Its events follow.
struct HostCallbackFields {
  Term Stream;
  const clang::FunctionDecl *Callee = nullptr;
  unsigned End = 0; ///< The index after its last event.
};
using HostCallback = ApiEvent<Event::Kind::HostCallback, HostCallbackFields>;

/// The events of a thread of the host lie between its start and its end.
struct ThreadStepFields {
  enum class Operation : uint8_t {
    Start,
    End,
    Join, ///< The thread may wait for any other.
  };

  Operation Does = Operation::Join;
};
using ThreadStep = EventOf<Event::Kind::ThreadStep, ThreadStepFields>;

/// A call whose body is out of sight.
struct OpaqueCallFields {
  const clang::FunctionDecl *Callee = nullptr; ///< Null through a pointer.
  std::vector<Term> Arguments;
  /// False for the C and C++ libraries, which know nothing of the GPU.
  bool MayUseCuda = true;
  /// Set if another unit may define the callee.
  std::shared_ptr<const ForeignCall> Exported;
  /// What it returns and stores, if its definition could be imported.
  std::vector<Term> Outputs;
};
using OpaqueCall = ApiEvent<Event::Kind::OpaqueCall, OpaqueCallFields>;

} // namespace cudatidy
