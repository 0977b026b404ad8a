// Proves a kernel with barrier objects or asynchronous copies free of races in
// shared memory, by running every round of one block whose index, data and
// unknown arguments have no value. If its barriers pair in only one way, that
// schedule stands for all.
#pragma once

#include "execution/LoopNest.h"
#include "execution/Scenario.h"

namespace cudatidy {

/// The shared objects, as `Object::bytes`, in which all conflicting accesses
/// are ordered.
llvm::DenseSet<const Object *> findOrderedObjects(const LoopNest &Kernel,
                                                  Scenario World,
                                                  int64_t Budget,
                                                  int64_t Scale);

} // namespace cudatidy
