// A pointer to member has 4 bytes for MSVC and 8 on the device.
// message: pointer to member
struct Point { float x, y; };

#if BUG
__global__ void pick(const Point* points, float Point::*axis, float* out) {  // expect: cuda-type-size-mismatch
  out[threadIdx.x] = points[threadIdx.x].*axis;
}
#else
__global__ void pick(const Point* points, bool vertical, float* out) {
  const auto axis = vertical ? &Point::y : &Point::x;
  out[threadIdx.x] = points[threadIdx.x].*axis;
}
#endif  // BUG
