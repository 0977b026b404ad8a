template <typename T, int Tile>
__global__ void reverse(T* data);
