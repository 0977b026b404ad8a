#include "Registry.h"
#include "frontend/CudaDecls.h"
#include "support/HostNotes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

In host code, the name of a `__device__` or `__constant__` variable stands for a
shadow in host memory, which only the `Symbol` functions understand. The rule
reports:

- the shadow passed to a plain copy or fill, or to a kernel that dereferences it;
- the shadow read or written by the host;
- `&symbol`, a string or an ordinary pointer where a symbol is expected.

## Example

```cuda
__constant__ float gain;
cudaMemcpyToSymbol(&gain, &value, sizeof(float));
```

## The way out

Pass the variable itself to `cudaMemcpyToSymbol` and `cudaMemcpyFromSymbol`; `--fix`
removes the `&`. For a pointer to it, call `cudaGetSymbolAddress`.

## What it leaves alone

- `__managed__` variables.
- Reading a `const` variable, or one that keeps its initial value.
)";

using namespace clang;

bool isDeviceVariable(const Object *O) {
  return O && O->Decl &&
         (O->Where == Space::Symbol || O->Where == Space::Constant);
}

void checkSymbol(const HostRun &Run, const Event &E, const Buffer &Side,
                 Reporter &Report) {
  const Object *O = soleObject(Side.Pointer);
  if (!Side.IsSymbol || !Side.Argument || !O ||
      (!O->isPageable() && O->Where != Space::Device) ||
      (O->Decl && storageOf(*cast<VarDecl>(O->Decl)) != Storage::Plain))
    return;
  const std::optional<Witness> Found = findPath(Run, E);
  if (!Found)
    return;
  const Expr *Given = Side.Argument->IgnoreParenCasts();
  const auto *Address = dyn_cast<UnaryOperator>(Given);
  const std::string Takes =
      actorOf(E) + " takes a device variable, but is given ";
  if (Address && Address->getOpcode() == UO_AddrOf) {
    FindingBuilder Finding = reportAt(Report, E, *Found, Takes + "its address");
    Finding.note(placeOf(E, *Given), "pass the variable itself, with no '&'");
    if (Given == Side.Argument->IgnoreParenImpCasts() &&
        isa<DeclRefExpr>(Address->getSubExpr()->IgnoreParens()))
      Finding.replace({E.At.Sources, Address->getOperatorLoc()}, "");
    return;
  }
  reportAt(Report, E, *Found,
           Takes + (isa<StringLiteral>(Given) ? "a string"
                    : O->Name.empty() ? "a pointer"
                                      : O->quoted() + ", which is not one"))
      .note(placeOf(E, *Given),
            "name the __device__ or __constant__ variable itself, "
            "or use cudaMemcpy for allocated memory");
}

void reportShadow(const HostRun &Run, const Event &E, const Object &O,
                  Term When, Reporter &Report) {
  const std::optional<Witness> Found = findPath(Run, E, When);
  if (!Found || Report.isBlamed(O.Origin))
    return;
  const auto *A = dyn_cast<Access>(&E);
  FindingBuilder Finding = reportAt(
      Report, E, *Found,
      formatv("{0} {1} the host's shadow of {2}, not the variable in {3}",
              actorOf(E), A ? verbOf(*A) : "is given", O.quoted(),
              describe(O.Where)));
  noteOrigin(Finding, O);
  Finding.note(E.At,
               "use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or get its "
               "address from cudaGetSymbolAddress");
}

void checkBuffer(const HostRun &Run, const Event &E, const Buffer &Side,
                 Reporter &Report) {
  checkSymbol(Run, E, Side, Report);
  for (const Target &T : targetsOf(Side.Pointer))
    if (!Side.IsSymbol && isDeviceVariable(T.Pointee))
      reportShadow(Run, E, *T.Pointee, T.Condition, Report);
}

void checkLaunch(const HostRun &Run, const Launch &Site, Reporter &Report) {
  if (!Site.Run)
    return;
  const std::vector<const Access *> Accesses = Site.Run->Events.of<Access>();
  for (const Term Argument : Site.Arguments)
    for (const Target &T : targetsOf(Argument))
      if (isDeviceVariable(T.Pointee) &&
          llvm::any_of(Accesses,
                       [&](const Access *A) { return A->Target == T.Pointee; }))
        reportShadow(Run, Site, *T.Pointee, T.Condition, Report);
}

void checkAccess(const HostRun &Run, const Access &A, Reporter &Report) {
  // The built-in variables have no shadow.
  if (!isDeviceVariable(A.Target) || !Place::of(*A.Target->Decl).isUserCode())
    return;
  // Some code keeps the host's own copy in the shadow, and uploads it from
  // there.
  const bool Mirrors =
      llvm::any_of(Run.Events.of<Copy>(), [&](const Copy *Moved) {
        return soleObject(Moved->To.Pointer) == A.Target &&
               soleObject(Moved->From.Pointer) == A.Target;
      });
  if (!Mirrors &&
      (A.writes() || !cast<VarDecl>(A.Target->Decl)->getAnyInitializer() ||
       A.Target->WrittenBy != 0))
    reportShadow(Run, A, *A.Target, {}, Report);
}

class SymbolMisuse : public Rule {
public:
  SymbolMisuse()
      : Rule({.Name = "cuda-symbol-misuse",
              .Summary = "A device variable's name is used as its address, or "
                         "something else as its name.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    for (const Event &E : Run.Events.all()) {
      if (const auto *Moved = dyn_cast<Copy>(&E)) {
        if (soleObject(Moved->To.Pointer) == soleObject(Moved->From.Pointer))
          continue;
        checkBuffer(Run, E, Moved->To, Report);
        checkBuffer(Run, E, Moved->From, Report);
      } else if (const auto *Set = dyn_cast<Fill>(&E)) {
        checkBuffer(Run, E, Set->To, Report);
      } else if (const auto *Query = dyn_cast<SymbolQuery>(&E)) {
        checkSymbol(Run, E, Query->Symbol, Report);
      } else if (const auto *Site = dyn_cast<Launch>(&E)) {
        checkLaunch(Run, *Site, Report);
      } else if (const auto *A = dyn_cast<Access>(&E)) {
        checkAccess(Run, *A, Report);
      }
    }
  }
};

const RegisterRule<SymbolMisuse> Registered;

} // namespace
} // namespace cudatidy
