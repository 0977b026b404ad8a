// What `__block_size__` says of a kernel.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudatidy {

/// A launch of such a kernel counts clusters, and its block is a placeholder.
struct BlockSize {
  std::array<int64_t, 3> Threads = {1, 1, 1}; ///< In a block.
  std::array<int64_t, 3> Blocks = {1, 1, 1};  ///< In a cluster.
};

std::optional<BlockSize> blockSizeOf(const clang::FunctionDecl &Kernel);

} // namespace cudatidy
