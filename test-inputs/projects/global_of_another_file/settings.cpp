// Each of these starts too large, and is put right before the launch reads it.
int sharedLimit = 2048;
static int ownLimit = 2048;

void lower(void (*report)()) {
  report();
  ownLimit = 128;
}
int shared() { return sharedLimit; }
int own() { return ownLimit; }
