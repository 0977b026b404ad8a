#include "Registry.h"
#include "support/HostNotes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

Host code that dereferences memory from `cudaMalloc`, from a Thrust device vector or
from `cudaGetSymbolAddress`: directly, through `memcpy`, `memset`, `fread` or
`fwrite`, or through an algorithm or container of the standard library.

## Example

```cuda
cudaMalloc(&count, sizeof(int));
tally<<<1, 256>>>(count);
printf("%d\n", *count);
```

## The way out

Copy the data with `cudaMemcpy`, or allocate it with `cudaMallocManaged`.

## What it leaves alone

- Pointer arithmetic, comparing pointers, and taking a member's address.
- Managed and pinned memory.
)";

/// Functions of the C and C++ libraries that dereference their pointers.
constexpr std::array Dereferencing = {
    "accumulate",   "copy",        "copy_n",      "count",       "count_if",
    "equal",        "fgets",       "fill",        "fill_n",      "find",
    "find_if",      "for_each",    "fread",       "fwrite",      "generate",
    "iota",         "max_element", "min_element", "partial_sum", "qsort",
    "read",         "reduce",      "reverse",     "shuffle",     "sort",
    "strcpy",       "strlen",      "transform",   "vector",      "write",
    "inner_product"};

void check(const HostRun &Run, const Event &E, const Target &T,
           const llvm::Twine &Does, llvm::DenseSet<const Object *> &Reported,
           Reporter &Report) {
  if (!T.Pointee || T.Pointee->Where != Space::Device ||
      Reported.contains(T.Pointee))
    return;
  const std::optional<Witness> Found = findPath(Run, E, T.Condition);
  if (!Found)
    return;
  if (Found->Sure != Certainty::Unlucky)
    Reported.insert(T.Pointee);
  FindingBuilder Finding = reportAt(Report, E, *Found,
                                    Does + " " + T.Pointee->quoted() +
                                        ", which is in device memory");
  noteOrigin(Finding, *T.Pointee);
  Finding.note(E.At,
               "go through a host copy with cudaMemcpy, or allocate it with "
               "cudaMallocManaged");
}

class DevicePointerOnHost : public Rule {
public:
  DevicePointerOnHost()
      : Rule({.Name = "cuda-device-pointer-on-host",
              .Summary = "Host code reads or writes device memory.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    llvm::DenseSet<const Object *> Reported;
    for (const Event &E : Run.Events.all()) {
      if (const auto *A = llvm::dyn_cast<Access>(&E)) {
        // The part of the guard that picks the object is a choice, not a given.
        Event Reached = E;
        Reached.Guard = relativeTo(E.Guard, A->Aims);
        check(Run, Reached, {A->Aims, A->Target}, "the host " + verbOf(*A),
              Reported, Report);
      }
      const auto *Call = llvm::dyn_cast<OpaqueCall>(&E);
      if (!Call || Call->MayUseCuda ||
          !llvm::is_contained(Dereferencing, Call->Callee->getNameAsString()))
        continue;
      for (const Term Argument : Call->Arguments)
        for (const Target &T : targetsOf(Argument))
          check(Run, E, T,
                "'" + Call->Callee->getNameAsString() + "' dereferences",
                Reported, Report);
    }
  }
};

const RegisterRule<DevicePointerOnHost> Registered;

} // namespace
} // namespace cudatidy
