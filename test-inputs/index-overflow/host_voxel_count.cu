// The voxel count of a 2,048 x 2,048 x 640 volume is multiplied out in int before sizeof widens it.
// fix: required
struct Extent {
  int x, y, z;
};

static cudaError_t allocateVolume(unsigned char** voxels, Extent e) {
#if BUG
  return cudaMalloc(voxels, e.x * e.y * e.z * sizeof(**voxels));  // expect: cuda-index-overflow
#else
  return cudaMalloc(voxels, sizeof(**voxels) * e.x * e.y * e.z);
#endif  // BUG
}

int main() {
  unsigned char* voxels = nullptr;
  const cudaError_t status = allocateVolume(&voxels, {2048, 2048, 640});  // expect: cuda-index-overflow
  cudaFree(voxels);
  return status != cudaSuccess;
}
