#include "frontend/dialect/Specifiers.h"

#include "frontend/dialect/ArrayBounds.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudatidy {
namespace {

template <typename Kind> void mark(Sema &S, Decl &D, const ParsedAttr &A) {
  if (!D.hasAttr<Kind>())
    D.addAttr(Kind::Create(S.Context, A.getRange()));
}

template <typename Kind>
void markDeviceSide(Sema &S, Decl &D, const ParsedAttr &A) {
  mark<Kind>(S, D, A);
  // Clang gives a launch another shape when it sees that the caller is device
  // code. This hides the side from Clang, so that all launches look alike.
  if (isa<FunctionDecl>(D) && !D.hasAttr<CUDAInvalidTargetAttr>())
    D.addAttr(CUDAInvalidTargetAttr::CreateImplicit(S.Context));
}

/// A local in one of these memory spaces is implicitly static. One with a
/// run-time bound stays automatic, or Clang would drop the code that uses it.
template <typename Kind> void markSpace(Sema &S, Decl &D, const ParsedAttr &A) {
  auto *Var = dyn_cast<VarDecl>(&D);
  if (!Var || isa<ParmVarDecl>(Var))
    return;
  mark<Kind>(S, D, A);
  foldArrayBounds(*Var);
  if (Var->hasLocalStorage() && !Var->getType()->isVariableArrayType())
    Var->setStorageClass(SC_Static);
}

void markLaunchBounds(Sema &S, Decl &D, const ParsedAttr &A) {
  if (A.getNumArgs() < 2)
    return;
  const AttributeCommonInfo Info(A.getRange(), ParsedAttr::AT_CUDALaunchBounds,
                                 AttributeCommonInfo::Form::GNU());
  // The third bound, on clusters, needs a GPU target in Clang.
  S.AddLaunchBoundsAttr(&D, Info, A.getArgAsExpr(1),
                        A.getNumArgs() > 2 ? A.getArgAsExpr(2) : nullptr,
                        nullptr);
}

void markLaunchFunction(Sema &S, Decl &D, const ParsedAttr & /*A*/) {
  S.Context.setcudaConfigureCallDecl(D.getAsFunction());
}

struct Specifier {
  const char *Name;
  void (*Apply)(Sema &, Decl &, const ParsedAttr &);
};

constexpr auto Specifiers = std::to_array<Specifier>({
    {"cuda_tidy_host", mark<CUDAHostAttr>},
    {"cuda_tidy_device", markDeviceSide<CUDADeviceAttr>},
    {"cuda_tidy_global", markDeviceSide<CUDAGlobalAttr>},
    {"cuda_tidy_shared", markSpace<CUDASharedAttr>},
    {"cuda_tidy_constant", markSpace<CUDAConstantAttr>},
    {"cuda_tidy_managed", markSpace<HIPManagedAttr>},
    {"cuda_tidy_grid_constant", mark<CUDAGridConstantAttr>},
    {"cuda_tidy_launch_bounds", markLaunchBounds},
    {"cuda_tidy_launch", markLaunchFunction},
});

class SpecifierInfo : public ParsedAttrInfo {
public:
  SpecifierInfo() {
    OptArgs = 4;
    for (const Specifier &Entry : Specifiers)
      for (const auto Syntax : {ParsedAttr::AS_GNU, ParsedAttr::AS_CXX11})
        Names.push_back({Syntax, Entry.Name});
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &A) const override {
    for (const Specifier &Entry : Specifiers)
      if (A.getAttrName()->getName() == Entry.Name)
        Entry.Apply(S, *D, A);
    return AttributeApplied;
  }

private:
  std::vector<Spelling> Names;
};

} // namespace

void registerSpecifiers() {
  static const ParsedAttrInfoRegistry::Add<SpecifierInfo> Once(
      "cuda-tidy", "CUDA's specifiers");
}

} // namespace cudatidy
