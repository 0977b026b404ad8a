#include "support/HostNotes.h"

#include "trace/Rounds.h"

#include "llvm/ADT/TypeSwitch.h"

namespace cudatidy {
namespace {

/// A tensor's memory that \p Value leads to, itself or as a member of a struct.
const Object *tensorIn(Term Value, bool InMembers = true) {
  for (const Target &T : targetsOf(Value)) {
    if (!T.Pointee)
      continue;
    if (T.Pointee->OfTensor)
      return T.Pointee;
    for (const Cell &Held : llvm::make_second_range(T.Pointee->Held.Cells))
      if (const Object *Found = InMembers && Held.Type.Kind == Scalar::Pointer
                                    ? tensorIn(Held.Value, false)
                                    : nullptr)
        return Found;
  }
  return nullptr;
}

} // namespace

const Object *tensorOf(const Launch &Site) {
  for (const Term Argument : Site.Arguments)
    if (const Object *Found = tensorIn(Argument))
      return Found;
  return nullptr;
}

std::string actorOf(const Event &E) {
  return llvm::TypeSwitch<const Event *, std::string>(&E)
      .Case([](const Launch *Site) {
        return Site->Kernel
                   ? "the kernel '" + Site->Kernel->getNameAsString() + "'"
                   : "the kernel";
      })
      .Case([](const DeviceCall *Work) {
        const clang::FunctionDecl &Callee = *Work->Callee;
        const auto *Class =
            llvm::dyn_cast<clang::CXXRecordDecl>(Callee.getParent());
        if (Work->Of == Vendor::Cub && Class)
          return "cub::" + Class->getNameAsString() +
                 "::" + Callee.getNameAsString();
        return (Work->Of == Vendor::Thrust ? "thrust::" : "") +
               Work->Function.str();
      })
      .Case([](const HostCallback *Callback) {
        return llvm::isa<clang::CXXMethodDecl>(Callback->Callee) &&
                       llvm::cast<clang::CXXMethodDecl>(Callback->Callee)
                           ->getParent()
                           ->isLambda()
                   ? "the callback"
                   : "the callback '" + Callback->Callee->getNameAsString() +
                         "'";
      })
      .Case<Copy, Fill, Wait, Record, Release, Allocation, SymbolQuery,
            Registration, GraphStep>([](const auto *Api) {
        return Api->Function.empty() ? "its owner" : Api->Function.str();
      })
      .Default([](const Event *) { return "the host"; });
}

FindingBuilder reportAt(Reporter &Report, const Event &E, const Witness &Found,
                        const llvm::Twine &Message,
                        llvm::ArrayRef<Term> Figures) {
  FindingBuilder Finding = Report.report(levelOf(Found.sure()), E, Message);
  noteWitness(Finding, E, Found, Figures);
  return Finding;
}

std::optional<Witness> witnessOf(const HostRun &Run, const Hazard &H) {
  const Event &Start = H.InGraph ? *H.InGraph : *H.Pending.By;
  const Term Pending =
      both(Start.Guard, H.InGraph ? H.Pending.When : H.Pending.guard());
  return findPath(Run, *H.Next.By,
                  both(H.Next.When, guardSeenFrom(Pending, Start, *H.Next.By)));
}

void noteKernelUse(FindingBuilder &Finding, const Use &U) {
  if (!U.InKernel || (U.By && U.InKernel->At == U.By->At))
    return;
  Finding.note(U.InKernel->At,
               "the kernel " + verbOf(*U.InKernel) + " it here");
  noteCalls(Finding, *U.InKernel);
}

} // namespace cudatidy
