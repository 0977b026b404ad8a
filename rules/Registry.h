#pragma once

#include "findings/Rule.h"

#include "llvm/Support/Registry.h"

#include <vector>

namespace cudatidy {

using RuleRegistry = llvm::Registry<Rule>;

/// A static object of this type in a rule's file adds the rule to the program.
template <typename T> struct RegisterRule : RuleRegistry::Add<T> {
  RegisterRule() : RuleRegistry::Add<T>("", "") {}
};

/// Every rule, sorted by name.
const std::vector<const Rule *> &allRules();

} // namespace cudatidy

namespace llvm {
extern template class Registry<cudatidy::Rule>;
} // namespace llvm
