#ifndef REAL
#define REAL float
#endif
struct Particle {
  REAL position, speed;
};
void advance(Particle* particles, int n);
