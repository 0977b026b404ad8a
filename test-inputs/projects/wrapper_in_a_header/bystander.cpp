// It has the wrapper too, but never calls it.
#include "columns.h"

void wait() { cudaDeviceSynchronize(); }
