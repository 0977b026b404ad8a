// The sizes add up to 32,521 bytes, but the 256-byte alignment of the tile adds 255 of padding.
// message: 255 of padding
struct alignas(256) Tile { char byte[32512]; };

#if BUG
__global__ void first(bool flip, Tile tile, char* out) {  // expect: cuda-kernel-param-size
#else
__global__ void first(Tile tile, char* out, bool flip) {
#endif  // BUG
  out[threadIdx.x] = tile.byte[threadIdx.x] ^ flip;
}
