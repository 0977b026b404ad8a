// Pieces of memory. A pointer is a term: an object's address plus an offset.
#pragma once

#include "frontend/Place.h"
#include "logic/Term.h"

#include "clang/AST/Type.h"

#include <map>

namespace cudatidy {

struct CallSite;

enum class Space : uint8_t {
  Unknown, ///< Behind a pointer whose source is out of sight.
  Unset,   ///< Behind a pointer that was never given a value.
  Stack,   ///< Of the host.
  Static,  ///< A host variable outside functions, or a literal.
  Heap,    ///< Of the host, and pageable.
  Pinned,
  Managed,
  Device,   ///< Allocated by the runtime.
  Symbol,   ///< A `__device__` variable.
  Constant, ///< A `__constant__` variable.
  Shared,
  Local, ///< One thread's own.
  Code,  ///< A function, or a class's virtual table.
  Stream,
  Event,
  Array,  ///< A `cudaArray_t`.
  Handle, ///< A library's handle, plan or descriptor; a graph; a texture.
};

/// Such as "shared memory", for messages.
llvm::StringRef describe(Space Where);

/// A type with the view that it belongs to.
struct TypeRef {
  clang::QualType Type;
  const clang::ASTContext *Context = nullptr;

  explicit operator bool() const { return !Type.isNull(); }
  /// 0 if the type has no fixed size.
  [[nodiscard]] int64_t bytes() const;
  /// The type without its array bounds.
  [[nodiscard]] TypeRef element() const;
  [[nodiscard]] std::string name() const;
};

/// How a value that fits in a term is stored.
struct Scalar {
  enum Class : uint8_t { Signed, Unsigned, Bool, Float, Pointer };
  Class Kind = Signed;
  unsigned Bytes = 0;

  static constexpr Scalar pointer() { return {Pointer, 8}; }
  static constexpr Scalar size() { return {Unsigned, 8}; }
  static constexpr Scalar integer() { return {Signed, 4}; }
  static constexpr Scalar boolean() { return {Bool, 1}; }

  [[nodiscard]] bool isInteger() const { return Kind <= Bool; }
  [[nodiscard]] Range range() const;
  bool operator==(const Scalar &) const = default;
};

struct Cell {
  Term Value;
  Scalar Type;
  Term At; ///< The offset, for the cell that holds the last indexed store.
};

/// What an object holds at the evaluator's current point.
struct Contents {
  enum class Rest : uint8_t { Undefined, Zero, Unknown };

  std::map<int64_t, Cell> Cells; ///< By byte offset.
  Rest Elsewhere = Rest::Unknown;
  int64_t Version = 0; ///< Changes when bytes outside `Cells` may have.
};

struct Object {
  Space Where = Space::Unknown;
  Term Address;
  Term Size; ///< In bytes; null if not known.
  /// As declared, or what the allocation was first pointed to as.
  TypeRef Type;
  std::string Name;
  Place Origin;
  const clang::NamedDecl *Decl = nullptr;

  const Object *Container = nullptr; ///< The vector that owns it.

  /// The first `extern __shared__` array of the kernel, if this is one too.
  const Object *DynamicBase = nullptr;
  /// The pointer came from memory, and may differ between threads.
  bool Indirect = false;
  /// Its address went where the model does not follow.
  bool Escaped = false;
  /// The host's accesses to it are recorded as events.
  bool Watched = false;
  /// For `Code`: the address is one that device code took.
  bool OnDevice = false;

  /// For `Local`: wgmma accumulates into it or reads it, so its accesses are
  /// events.
  bool Accumulates = false;

  /// The GPU that it belongs to; null if none, or if that is not known.
  Term Device;
  /// For a texture, the memory that it reads. For a tensor's memory, the record
  /// of the tensor.
  Term Backing;
  /// It is the memory of a framework's tensor.
  bool OfTensor = false;
  /// The host asked for its address on the device.
  bool Mapped = false;
  /// For `Stack`: the call whose frame it is in, and how deep that is, from 1.
  const CallSite *Frame = nullptr;
  unsigned FrameDepth = 0;
  /// The longest-lived object that has held its address.
  const Object *Keeper = nullptr;
  /// Its address was put in several places that live as long as `Keeper`.
  bool KeptTwice = false;

  // The evaluator's own.
  Contents Held;
  Term Window; ///< For shared memory: its address as PTX knows it, once asked
               ///< for.
  Term KeptAt; ///< The offset in `Keeper`.
  Term Birth;  ///< The guard under which it came to be.
  unsigned Serial = 0;    ///< Its place in order; 0 if it was always there.
  unsigned WrittenBy = 0; ///< The last kernel run to store to it.

  /// The object that owns these bytes.
  [[nodiscard]] const Object &bytes() const {
    return DynamicBase ? *DynamicBase : *this;
  }
  /// Whether it is ordinary host memory, out of a GPU's reach.
  [[nodiscard]] bool isPageable() const {
    return Where == Space::Stack || Where == Space::Static ||
           Where == Space::Heap;
  }
  [[nodiscard]] bool isHandle() const {
    return Where == Space::Stream || Where == Space::Event ||
           Where == Space::Handle;
  }
  /// The name in quotes, or else a phrase such as "the buffer".
  [[nodiscard]] std::string quoted() const;
};

/// One place that a pointer may point to.
struct Target {
  Term Condition;
  Object *Pointee =
      nullptr; ///< Null for a plain number, such as a null pointer.
  Term Offset;
};

/// Every place that \p Pointer may point to. The conditions exclude each other.
llvm::SmallVector<Target, 2> targetsOf(Term Pointer);

/// The object that \p Pointer points into, if there is exactly one.
Object *soleObject(Term Pointer);

} // namespace cudatidy
