// message: 'Particle' has 8 bytes here and 16 in its caller
#include "particle.h"

__global__ void drift(Particle* all) { all[threadIdx.x].position += all[threadIdx.x].speed; }

void advance(Particle* particles, int n) { drift<<<1, n>>>(particles); }  // expect: cuda-type-size-mismatch
