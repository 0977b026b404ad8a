// The cases are those that the CUDA programming guide lists for Windows.

#include "frontend/RawLines.h"
#include "language/typesize/Parts.h"
#include "syntax/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace cudatidy {
namespace {

bool isEmptyBase(const CXXBaseSpecifier &Base) {
  return Base.getType()->getAsCXXRecordDecl()->isEmpty();
}

/// Why MSVC may lay \p Record out differently from the device, if it may.
StringRef reasonFor(const CXXRecordDecl &Record) {
  if (Record.getNumVBases() != 0)
    return "a virtual base";
  if (Record.isPolymorphic())
    return "virtual functions";
  const size_t EmptyBases = llvm::count_if(Record.bases(), isEmptyBase);
  // MSVC gives each empty base after the first a byte of its own.
  if (EmptyBases > 1 && !Record.isEmpty())
    return "several empty bases";
  // The device moves a first member that would share the base's address.
  if (EmptyBases == 1 && Record.getNumBases() == 1 && !Record.field_empty() &&
      Record.getASTContext().getASTRecordLayout(&Record).getFieldOffset(0) != 0)
    return "an empty base that its first member also has";
  return {};
}

bool isOrDerivesFrom(const CXXRecordDecl &Class, const CXXRecordDecl &Base) {
  return declaresSameEntity(&Class, &Base) || Class.isDerivedFrom(&Base);
}

/// Whether device code makes objects of the family of \p Record, which then
/// need not cross, or calls their virtual functions, which is a worse fault if
/// they do and belongs to cuda-virtual-across-boundary.
bool livesOnDevice(const DeviceCode &Code, const CXXRecordDecl &Record,
                   bool Indirect) {
  return llvm::any_of(Code.calls(), [&](const CallEdge &C) {
    const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
    if (!Method)
      return false;
    const bool Below = isOrDerivesFrom(*Method->getParent(), Record);
    if (isa<CXXConstructorDecl>(Method))
      return Indirect && Below;
    return Method->isVirtual() && !isa<CXXDestructorDecl>(Method) &&
           (Below || Record.isDerivedFrom(Method->getParent()));
  });
}

/// Whether host code makes a \p Record, which it could then copy across.
bool isMadeOnHost(const View &V, const CXXRecordDecl &Record) {
  bool Made = false;
  for (const FunctionDecl *Function : V.Functions)
    if (!isMarkedForDevice(*Function) && !Function->isImplicit())
      forEachStmt(*Function, Walk::Run, [&](const Stmt &S) {
        const auto *Construct = dyn_cast<CXXConstructExpr>(&S);
        Made |= Construct &&
                declaresSameEntity(Construct->getConstructor()->getParent(),
                                   &Record);
      });
  return Made;
}

void reportLayout(const View &V, const SharedData &Data, const Place &At,
                  const Twine &Problem, Reporter &Report) {
  if (isPlatformSpecific(At))
    return;
  FindingBuilder Finding = Report.report(Level::Warning, At, Problem);
  noteCrossing(Finding, V, Data);
  Finding.note(At, "pass plain data instead, or leave 'windows' out of the "
                   "Platforms option");
}

void checkMemberPointer(const View &V, const SharedData &Data,
                        Reporter &Report) {
  const StringRef Sizes = Data.Type->isMemberDataPointerType()
                              ? "4 bytes and the device 8"
                              : "8 bytes and the device 16";
  reportLayout(V, Data, Place::of(*Data.Holder),
               quoted(*Data.Holder) +
                   " holds a pointer to member: on Windows "
                   "the host may give it " +
                   Sizes,
               Report);
}

} // namespace

void checkMsvcLayouts(const View &V, const DeviceCode &Code,
                      ArrayRef<SharedData> Data, Reporter &Report) {
  llvm::SmallPtrSet<const VarDecl *, 4> Reported;
  // Outermost first: a class is what crosses, and its bases only with it.
  for (const SharedData &Item : llvm::reverse(Data)) {
    if (Reported.contains(Item.Root))
      continue;
    if (Item.Type->isMemberPointerType()) {
      checkMemberPointer(V, Item, Report);
      continue;
    }
    const CXXRecordDecl *Record = Item.Type->getAsCXXRecordDecl();
    if (!Record || !Place::of(*Record).isUserCode())
      continue;
    const StringRef Reason = reasonFor(*Record);
    const bool MayStay = Item.Indirect || !isa<ParmVarDecl>(Item.Root);
    if (Reason.empty() || livesOnDevice(Code, *Record, MayStay) ||
        (MayStay && Record->isDynamicClass() && !isMadeOnHost(V, *Record)))
      continue;
    Reported.insert(Item.Root);
    reportLayout(V, Item, Place::of(*Record),
                 quoted(Item.Type, *V.Context) + " has " + Reason +
                     ", so on Windows the host and the device may lay it out "
                     "differently",
                 Report);
  }
}

} // namespace cudatidy
