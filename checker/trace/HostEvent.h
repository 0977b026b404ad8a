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
};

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
  Term Pitch; ///< Set for a two-dimensional one.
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

/// An algorithm of Thrust or CUB that runs on the device.
struct DeviceCallFields {
  const clang::FunctionDecl *Callee = nullptr;
  /// An access to the start of each range, and a call of each functor.
  KernelTrace Run;
  /// CUB's temporary storage. If it is null, the bytes are what CUB asks for.
  Term Storage, StorageBytes;
};
using DeviceCall = EventOf<Event::Kind::DeviceCall, DeviceCallFields>;

/// The host, or a stream, waits for earlier work.
struct WaitFields {
  Term For;    ///< A stream or an event; null for the whole device.
  Term Waiter; ///< A stream; null for the host.
  /// It only needs the work to be done, as `cudaEventElapsedTime` does.
  bool Expects = false;
};
using Wait = ApiEvent<Event::Kind::Wait, WaitFields>;

struct RecordFields {
  Term Marker, Stream;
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

/// A call whose body is out of sight.
struct OpaqueCallFields {
  const clang::FunctionDecl *Callee = nullptr; ///< Null through a pointer.
  std::vector<Term> Arguments;
  /// False for the C and C++ libraries, which know nothing of the GPU.
  bool MayUseCuda = true;
  /// Set if another unit may define the callee.
  std::shared_ptr<const ForeignCall> Exported;
};
using OpaqueCall = ApiEvent<Event::Kind::OpaqueCall, OpaqueCallFields>;

} // namespace cudatidy
