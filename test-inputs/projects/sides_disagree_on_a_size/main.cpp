#if BUG
#define REAL double
#endif  // BUG
#include "particle.h"

void step(Particle* particles) { advance(particles, 32); }
