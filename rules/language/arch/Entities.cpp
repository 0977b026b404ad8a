// The runtime finds a kernel or a device variable by the name and type that the
// host pass gave it, so each device pass must give it the same.

#include "language/arch/Parts.h"
#include "language/support/DeviceCode.h"
#include "language/support/Launches.h"
#include "syntax/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cudatidy {
namespace {

/// The qualified name with its template arguments, and where its lambdas are.
std::string fullName(const NamedDecl &D) {
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  PrintingPolicy Policy = D.getASTContext().getPrintingPolicy();
  Policy.PrintAsCanonical = true;
  D.getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  return Name;
}

std::string typeOf(const ValueDecl &D) {
  return D.getType().getCanonicalType().getAsString(
      D.getASTContext().getPrintingPolicy());
}

std::string identityOf(const FunctionDecl &Kernel) {
  return fullName(Kernel) + typeOf(Kernel);
}

/// The kernels of one device pass.
struct DeviceKernels {
  explicit DeviceKernels(const View &V) : V(&V), Uses(kernelUses(V)) {
    for (const FunctionDecl *Kernel : kernelsOf(V)) {
      Identities.insert(identityOf(*Kernel));
      ByName[fullName(*Kernel)].push_back(Kernel);
    }
  }

  const View *V;
  ArrayRef<KernelUse> Uses;
  llvm::StringSet<> Identities;
  llvm::StringMap<SmallVector<const FunctionDecl *, 1>> ByName;
};

class KernelChecker {
public:
  KernelChecker(const Unit &U, Reporter &Report)
      : Host(U.host()), Report(Report) {
    // An error may have taken a kernel out of a view.
    for (const View &V : U.Devices)
      if (V.Errors.empty())
        Devices.emplace_back(V);
    for (const FunctionDecl *Kernel : kernelsOf(Host))
      OnHost.insert(identityOf(*Kernel));
  }

  void run() {
    llvm::SmallPtrSet<const Decl *, 16> Seen;
    for (const KernelUse &Use : kernelUses(Host))
      if (Seen.insert(Use.Kernel->getCanonicalDecl()).second)
        check(*Use.Kernel, Use.At);
    for (const FunctionDecl *Kernel : kernelsOf(Host))
      if (Seen.insert(Kernel->getCanonicalDecl()).second)
        check(*Kernel, {});
  }

private:
  void check(const FunctionDecl &Kernel, const Place &Launch) {
    const std::string Identity = identityOf(Kernel);
    size_t Lacking = 0;
    for (const DeviceKernels &Device : Devices) {
      if (Device.Identities.contains(Identity))
        continue;
      if (checkSignature(Kernel, Launch, Device) ||
          checkInstance(Kernel, Launch, Device))
        return;
      ++Lacking;
    }
    // Leaving a kernel out for the targets that cannot run it is deliberate.
    if (Lacking != 0 && Lacking == Devices.size() && Launch.isValid())
      checkMissing(Kernel, Launch);
  }

  [[nodiscard]] bool isDeviceOnlyKernel(const FunctionDecl &Kernel) const {
    return !OnHost.contains(identityOf(Kernel));
  }

  bool checkSignature(const FunctionDecl &Kernel, const Place &Launch,
                      const DeviceKernels &Device) {
    const FunctionDecl *Twin = nullptr;
    for (const FunctionDecl *Other : Device.ByName.lookup(fullName(Kernel)))
      if (!Twin && isDeviceOnlyKernel(*Other))
        Twin = Other;
    if (!Twin)
      return false;
    // C linkage leaves the types out of the name, so only sizes matter.
    if (Kernel.isExternC() && haveSameSizes(Kernel, *Twin))
      return true;
    const Place At = Place::of(*Twin).isUserCode() ? Place::of(*Twin) : Launch;
    Report
        .report(Level::Error, At,
                "the type of " + describe(Kernel) +
                    " depends on __CUDA_ARCH__: it is '" + typeOf(Kernel) +
                    "' on the host and '" + typeOf(*Twin) + "' on " +
                    Device.V->Archs.front().name())
        .note(Launch, "launched here")
        .note(At, "give it the same parameters in every pass, and convert them "
                  "inside the kernel");
    return true;
  }

  static bool haveSameSizes(const FunctionDecl &One,
                            const FunctionDecl &Other) {
    const auto Size = [](const ParmVarDecl *Parameter) {
      return bytesOf(Parameter->getType(), Parameter->getASTContext());
    };
    return llvm::equal(llvm::map_range(One.parameters(), Size),
                       llvm::map_range(Other.parameters(), Size));
  }

  bool checkInstance(const FunctionDecl &Kernel, const Place &Launch,
                     const DeviceKernels &Device) {
    if (!Launch.isValid() || !isCompiledHere(Kernel))
      return false;
    const std::string Key = Launch.key();
    const auto Twin = llvm::find_if(Device.Uses, [&](const KernelUse &Use) {
      return Use.At.key() == Key && isDeviceOnlyKernel(*Use.Kernel);
    });
    if (Twin == Device.Uses.end())
      return false;
    Report
        .report(Level::Error, Launch,
                "the host launches " + quoted(Kernel) + ", but the pass for " +
                    Device.V->Archs.front().name() + " compiles " +
                    quoted(*Twin->Kernel) +
                    " instead: the choice depends on __CUDA_ARCH__")
        .note(Launch, "choose the instance at run time, or read __CUDA_ARCH__ "
                      "inside the kernel");
    return true;
  }

  /// Whether this file, and no other, is to provide the code of \p Kernel.
  static bool isCompiledHere(const FunctionDecl &Kernel) {
    const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
    return (Pattern ? Pattern : &Kernel)->isDefined() &&
           Kernel.getTemplateSpecializationKind() !=
               TSK_ExplicitInstantiationDeclaration;
  }

  void checkMissing(const FunctionDecl &Kernel, const Place &Launch) {
    if (!isCompiledHere(Kernel))
      return;
    const bool IsInstance = Kernel.isTemplateInstantiation();
    Report
        .report(Level::Error, Launch,
                "the host launches " + quoted(Kernel) +
                    ", but a test of __CUDA_ARCH__ keeps the pass for " +
                    Devices.front().V->Archs.front().name() + " from " +
                    (IsInstance ? "instantiating" : "compiling") + " it")
        .note(Place::of(Kernel), "the kernel is defined here")
        .note(Launch, IsInstance ? "let every pass see the launch, or "
                                   "instantiate the kernel explicitly"
                                 : "define the kernel in every pass, and test "
                                   "__CUDA_ARCH__ inside its body");
  }

  const View &Host;
  Reporter &Report;
  std::vector<DeviceKernels> Devices;
  llvm::StringSet<> OnHost;
};

bool isNamedByHost(const View &Host, const VarDecl &Var) {
  bool Named = false;
  for (const FunctionDecl *Function : Host.Functions)
    if (!isMarkedForDevice(*Function))
      forEachStmt(*Function, Walk::Written, [&](const Stmt &S) {
        Named |= isa<DeclRefExpr>(S) &&
                 declaresSameEntity(namedBy(cast<Expr>(S)), &Var);
      });
  return Named;
}

void checkVariables(const View &Host, const View &Device, Reporter &Report) {
  const auto IsShared = [](const VarDecl *Var) {
    return isDeviceVariable(*Var) && !Var->isStaticLocal() &&
           !Var->isInvalidDecl() && !Var->getType()->isIncompleteType();
  };
  llvm::StringMap<const VarDecl *> OnHost;
  for (const VarDecl *Var : llvm::make_filter_range(Host.Globals, IsShared))
    OnHost.try_emplace(fullName(*Var), Var);
  for (const VarDecl *Var : llvm::make_filter_range(Device.Globals, IsShared)) {
    const VarDecl *Twin = OnHost.lookup(fullName(*Var));
    if (!Twin || typeOf(*Twin) == typeOf(*Var))
      continue;
    Report
        .report(isNamedByHost(Host, *Twin) ? Level::Error : Level::Warning,
                Place::of(*Var),
                "the type of device variable " + quoted(*Var) +
                    " depends on __CUDA_ARCH__: it is '" + typeOf(*Twin) +
                    "' on the host and '" + typeOf(*Var) + "' on " +
                    Device.Archs.front().name())
        .note(Place::of(*Var), "give it the same type in every pass");
  }
}

} // namespace

void checkEntities(const Unit &U, Reporter &Report) {
  KernelChecker(U, Report).run();
  for (const View &V : U.Devices)
    checkVariables(*U.SeparateHost, V, Report);
}

} // namespace cudatidy
