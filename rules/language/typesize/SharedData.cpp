#include "language/typesize/SharedData.h"

#include "language/support/DeviceCode.h"
#include "language/support/Launches.h"
#include "syntax/Syntax.h"

#include "clang/AST/DeclCXX.h"

#include <set>

using namespace clang;

namespace cudatidy {
namespace {

class Collector {
public:
  void add(SharedData Data) {
    if (Data.Type.isNull() || Data.Type->isDependentType())
      return;
    Data.Type = Data.Type.getCanonicalType();
    while (Data.Type->isArrayType() || Data.Type->isPointerOrReferenceType()) {
      Data.Indirect |= !Data.Type->isArrayType();
      Data.Type = Data.Type->isArrayType()
                      ? Data.Type->getAsArrayTypeUnsafe()->getElementType()
                      : Data.Type->getPointeeType();
    }
    Data.Type = Data.Type.getUnqualifiedType();
    if (const CXXRecordDecl *Record = Data.Type->getAsCXXRecordDecl()) {
      if (!Record->hasDefinition() || Record->isInvalidDecl())
        return;
      if (Entered.emplace(Record, Data.Indirect).second)
        addMembers(*Record, Data);
    }
    Found.push_back(Data);
  }

  std::vector<SharedData> take() { return std::move(Found); }

private:
  void addMembers(const CXXRecordDecl &Record, const SharedData &Outer) {
    for (const CXXBaseSpecifier &Base : Record.bases())
      add({Base.getType(), Outer.Root, Outer.Holder, Outer.Indirect});
    for (const FieldDecl *Field : Record.fields())
      add({Field->getType(), Outer.Root,
           Place::of(*Field).isUserCode() ? Field : Outer.Holder,
           Outer.Indirect});
  }

  std::set<std::pair<const CXXRecordDecl *, bool>> Entered;
  std::vector<SharedData> Found;
};

} // namespace

std::vector<SharedData> sharedData(const View &V) {
  Collector Data;
  for (const FunctionDecl *Kernel : kernelsOf(V))
    for (const ParmVarDecl *Parameter : Kernel->parameters())
      Data.add({Parameter->getType(), Parameter, Parameter});
  for (const VarDecl *Var : V.Globals)
    if (isDeviceVariable(*Var) && !Var->isStaticLocal())
      Data.add({Var->getType(), Var, Var});
  return Data.take();
}

void noteCrossing(FindingBuilder &Finding, const View &V,
                  const SharedData &Data) {
  const auto *Kernel = dyn_cast<FunctionDecl>(Data.Root->getDeclContext());
  if (Data.Holder != Data.Root || Data.Type->isRecordType())
    Finding.note(Place::of(*Data.Root),
                 Kernel ? "it reaches " + describe(*Kernel) + " through " +
                              quoted(*Data.Root)
                        : "device variable " + quoted(*Data.Root) +
                              " leads to it");
  if (Kernel)
    Finding.note(firstUseOf(V, *Kernel), "launched here");
}

} // namespace cudatidy
