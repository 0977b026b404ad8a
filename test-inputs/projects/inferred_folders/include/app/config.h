#include <tile_size.h>
constexpr int threads = 64;
