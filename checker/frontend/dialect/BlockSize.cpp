#include "frontend/dialect/BlockSize.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Clang has evaluated each `dim3` of the annotation, outside templates.
bool read(const Expr &Dim3, std::array<int64_t, 3> &Extents) {
  const auto *Constant = dyn_cast<ConstantExpr>(&Dim3);
  const APValue Value = Constant ? Constant->getAPValueResult() : APValue();
  if (!Value.isStruct())
    return false;
  for (const auto [Axis, Extent] : llvm::enumerate(Extents))
    Extent = Value.getStructField(Axis).getInt().getExtValue();
  return true;
}

} // namespace

std::optional<BlockSize> blockSizeOf(const FunctionDecl &Kernel) {
  for (const auto *Note :
       Kernel.getMostRecentDecl()->specific_attrs<AnnotateAttr>()) {
    if (Note->getAnnotation() != "cuda_tidy_block_size")
      continue;
    const ArrayRef<Expr *> Shapes(Note->args_begin(), Note->args_end());
    BlockSize Size;
    if (!Shapes.empty() && read(*Shapes[0], Size.Threads) &&
        (Shapes.size() == 1 || read(*Shapes[1], Size.Blocks)))
      return Size;
  }
  return std::nullopt;
}

} // namespace cudatidy
