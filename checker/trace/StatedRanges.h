#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace cudatidy {

/// The lowest and the highest value of the variables, parameters and members of
/// each name.
using StatedRanges = std::map<std::string, std::vector<int64_t>, std::less<>>;

} // namespace cudatidy
