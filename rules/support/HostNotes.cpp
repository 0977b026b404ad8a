#include "support/HostNotes.h"

#include "llvm/ADT/TypeSwitch.h"

namespace cudatidy {

std::string actorOf(const Event &E) {
  return llvm::TypeSwitch<const Event *, std::string>(&E)
      .Case([](const Launch *Site) {
        return Site->Kernel
                   ? "the kernel '" + Site->Kernel->getNameAsString() + "'"
                   : "the kernel";
      })
      .Case([](const DeviceCall *Algorithm) {
        const clang::FunctionDecl &Callee = *Algorithm->Callee;
        const auto *Class =
            llvm::dyn_cast<clang::CXXRecordDecl>(Callee.getParent());
        return (Class ? "cub::" + Class->getNameAsString() : "thrust") +
               "::" + Callee.getNameAsString();
      })
      .Case<Copy, Fill, Wait, Record, Release, Allocation, SymbolQuery>(
          [](const auto *Api) {
            return Api->Function.empty() ? "its owner" : Api->Function.str();
          })
      .Default([](const Event *) { return "the host"; });
}

FindingBuilder reportAt(Reporter &Report, const Event &E, const Witness &Found,
                        const llvm::Twine &Message,
                        llvm::ArrayRef<Term> Figures) {
  FindingBuilder Finding = Report.report(levelOf(Found.Sure), E, Message);
  noteWitness(Finding, E, Found, Figures);
  return Finding;
}

void noteKernelUse(FindingBuilder &Finding, const Use &U) {
  if (!U.InKernel || (U.By && U.InKernel->At == U.By->At))
    return;
  Finding.note(U.InKernel->At,
               "the kernel " + verbOf(*U.InKernel) + " it here");
  noteCalls(Finding, *U.InKernel);
}

} // namespace cudatidy
