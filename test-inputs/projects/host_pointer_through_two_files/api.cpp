void scale(float* values, int n, float factor);

void normalise(float* values, int n) { scale(values, n, 1.0f / n); }
