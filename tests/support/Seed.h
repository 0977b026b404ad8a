#pragma once

#include <gtest/gtest.h>

namespace cudatidy::test {

/// For random tests: the same on every run, unless `--gtest_random_seed` asks
/// for other cases.
inline unsigned seed() { return GTEST_FLAG_GET(random_seed); }

} // namespace cudatidy::test
