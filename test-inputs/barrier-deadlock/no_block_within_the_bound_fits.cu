// Nothing launches the kernel, and it hangs with every block that its bound allows.
__global__ void __launch_bounds__(64) crossed() {
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1, 64;");  // expect: cuda-barrier-deadlock
    asm volatile("bar.arrive 2, 64;");
  } else {
#if BUG
    asm volatile("bar.sync 2, 64;");  // expect: cuda-barrier-deadlock
    asm volatile("bar.arrive 1, 64;");
#else
    asm volatile("bar.arrive 1, 64;");
    asm volatile("bar.sync 2, 64;");
#endif  // BUG
  }
}
