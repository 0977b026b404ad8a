#include "Registry.h"

#include "llvm/ADT/STLExtras.h"

LLVM_INSTANTIATE_REGISTRY(cudatidy::RuleRegistry)

namespace cudatidy {

const std::vector<const Rule *> &allRules() {
  static std::vector<std::unique_ptr<Rule>> Owned;
  static const std::vector<const Rule *> Sorted = [] {
    std::vector<const Rule *> Rules;
    for (const auto &Entry : RuleRegistry::entries())
      Rules.push_back(Owned.emplace_back(Entry.instantiate()).get());
    llvm::sort(Rules, [](const Rule *A, const Rule *B) {
      return A->info().Name < B->info().Name;
    });
    return Rules;
  }();
  return Sorted;
}

} // namespace cudatidy
