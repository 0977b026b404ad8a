// The host writes through the device address that cudaGetSymbolAddress returned.
__device__ unsigned ticket;

void resetTicket() {
  unsigned* address = nullptr;
  if (cudaGetSymbolAddress((void**)&address, ticket) != cudaSuccess) return;
#if BUG
  *address = 0;  // expect: cuda-device-pointer-on-host
#else
  cudaMemset(address, 0, sizeof *address);
#endif  // BUG
}
