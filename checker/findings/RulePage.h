// A rule's documentation, made from its RuleInfo.
#pragma once

#include "findings/Rule.h"

#include <string>

namespace cudatidy {

/// The Markdown that `--explain` prints and docs/rules/ holds.
std::string rulePage(const RuleInfo &Info);

} // namespace cudatidy
