// LLVM calls arc4random, which glibc has only since 2.36. With one of its own,
// the standalone program runs on Ubuntu 22.04 too.
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

uint32_t arc4random(void) {
  uint32_t Value = 0;
  if (getentropy(&Value, sizeof(Value)) != 0)
    abort();
  return Value;
}
