#include "Registry.h"
#include "support/HostNotes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A `cudaMemcpy`, or one of its relatives, whose `cudaMemcpyKind` puts a pointer on
the side where it is not. The result is undefined, and the call usually fails.

## Example

```cuda
cudaMemcpy(host, device, bytes, cudaMemcpyHostToDevice);
```

## The way out

The destination comes first. Swap the pointers, correct the kind, or use
`cudaMemcpyDefault`. `--fix` corrects the kind, unless the call also serves copies
in another direction.

## What it leaves alone

- `cudaMemcpyDefault`.
- Managed, mapped and pinned memory, which both sides can reach.
)";

constexpr std::array<llvm::StringLiteral, 4> Kinds = {
    "cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
    "cudaMemcpyDeviceToDevice"};

/// Whether \p O is on the device; none if that is not known, or it is on both
/// sides.
std::optional<bool> isOnDevice(const Object *O, const Buffer &Side) {
  if (!O || O->Mapped)
    return std::nullopt;
  if (O->Where == Space::Array)
    return true;
  if (Side.IsSymbol)
    return O->Where == Space::Symbol || O->Where == Space::Constant
               ? std::optional(true)
               : std::nullopt;
  if (O->isPageable() || O->Where == Space::Pinned || O->Where == Space::Device)
    return O->Where == Space::Device;
  return std::nullopt;
}

std::optional<int64_t> trueDirection(const Copy &Moved) {
  const std::optional<bool> To =
      isOnDevice(soleObject(Moved.To.Pointer), Moved.To);
  const std::optional<bool> From =
      isOnDevice(soleObject(Moved.From.Pointer), Moved.From);
  if (!To || !From)
    return std::nullopt;
  return (*To ? ToDevice : 0) | (*From ? FromDevice : 0);
}

void offerFix(FindingBuilder &Finding, const HostRun &Run, const Copy &Moved) {
  const std::optional<int64_t> Right = trueDirection(Moved);
  Finding.note(Moved.At,
               formatv("the destination comes first: swap the pointers, or "
                       "use {0}",
                       Right ? Kinds[*Right] : "cudaMemcpyDefault"));
  if (Right && Moved.DirectionArgument &&
      llvm::isa_and_present<clang::EnumConstantDecl>(
          namedBy(*Moved.DirectionArgument)) &&
      allAtSamePlace(Run, Moved, [&](const Copy &Other) {
        return trueDirection(Other) == Right;
      }))
    Finding.replace(placeOf(Moved, *Moved.DirectionArgument), Kinds[*Right]);
}

bool checkSide(const HostRun &Run, const Copy &Moved, int64_t Kind,
               DirectionBit Bit, Reporter &Report) {
  const Buffer &Side = Bit == ToDevice ? Moved.To : Moved.From;
  for (const Target &T : targetsOf(Side.Pointer)) {
    const std::optional<bool> OnDevice = isOnDevice(T.Pointee, Side);
    if (!OnDevice || *OnDevice == ((Kind & Bit) != 0) ||
        T.Pointee->Where == Space::Pinned)
      continue;
    const std::optional<Witness> Found = findPath(Run, Moved, T.Condition);
    if (!Found)
      continue;
    FindingBuilder Finding = reportAt(
        Report, Moved, *Found,
        formatv("the kind is {0}, but the {1}, {2}, is in {3}", Kinds[Kind],
                Bit == ToDevice ? "destination" : "source", T.Pointee->quoted(),
                describe(T.Pointee->Where)));
    noteOrigin(Finding, *T.Pointee);
    offerFix(Finding, Run, Moved);
    return true;
  }
  return false;
}

class MemcpyDirection : public Rule {
public:
  MemcpyDirection()
      : Rule({.Name = "cuda-memcpy-direction",
              .Summary = "A copy's kind contradicts its pointers.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    for (const Copy *Moved : Run.Events.of<Copy>())
      if (const std::optional<int64_t> Kind = statedDirection(*Moved);
          Kind && !checkSide(Run, *Moved, *Kind, ToDevice, Report))
        checkSide(Run, *Moved, *Kind, FromDevice, Report);
  }
};

const RegisterRule<MemcpyDirection> Registered;

} // namespace
} // namespace cudatidy
