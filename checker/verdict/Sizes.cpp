#include "verdict/Sizes.h"

#include "logic/Rewrite.h"
#include "target/Gpu.h"

namespace cudatidy {

bool isSize(Term T) {
  return T.symbol() && T.symbol()->Kind == Role::Input &&
         T.range().High > std::numeric_limits<uint8_t>::max();
}

std::vector<Term> dataSizesOf(llvm::ArrayRef<Term> Terms, const Launch &Site) {
  std::vector<Term> Sizes = unknownsOf(Terms);
  llvm::erase_if(Sizes, [](Term T) { return T.range() == Range::boolean(); });
  if (!Site.Run || !llvm::all_of(Sizes, [](Term T) {
        return comesFrom(Source::User, T) || comesFrom(Source::Stated, T);
      }))
    return {};
  std::vector<Term> Places;
  for (const Access *A : Site.Run->Events.of<Access>())
    llvm::append_values(Places, A->Guard, A->Offset);
  const std::vector<Term> Used = unknownsOf(Places);
  if (!llvm::all_of(Sizes, [&](Term T) {
        return comesFrom(Source::Stated, T) || llvm::is_contained(Used, T);
      }))
    return {};
  return Sizes;
}

std::vector<Term> statedSizesOf(llvm::ArrayRef<Term> Terms) {
  std::vector<Term> Sizes = unknownsOf(Terms);
  llvm::erase_if(Sizes, [](Term T) { return T.range() == Range::boolean(); });
  if (!llvm::all_of(Sizes, [](Term T) { return comesFrom(Source::Stated, T); }))
    return {};
  return Sizes;
}

bool fitsSomeGpu(const HostRun &Run, const Assignment &Values) {
  return llvm::all_of(Run.Objects, [&](const Object &O) {
    return !O.Size || (O.Where != Space::Device && !O.OfTensor) ||
           Values.valueOf(idealised(O.Size)) <= MostDeviceBytes;
  });
}

} // namespace cudatidy
