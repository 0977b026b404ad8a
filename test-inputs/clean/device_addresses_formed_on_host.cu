// The host forms addresses of device elements and members without reading them, and copies parts of buffers.
struct State {
  int step;
  float weights[8];
};

static float* weightAt(State& state, int k) { return &state.weights[k]; }

int main() {
  State* states;
  cudaMalloc(&states, 4 * sizeof(State));
  cudaMemset(states, 0, 4 * sizeof(*states));
  const int step = 7;
  cudaMemcpy(&states[2].step, &step, sizeof states->step, cudaMemcpyHostToDevice);
  float some[8] = {};
  cudaMemcpy(some, states[1].weights, 4 * sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemcpy(weightAt(states[3], 6), some, 2 * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(&states[0].step, -1, sizeof(int));
  const State* end = states + 4;
  const bool four = end - states == 4;
  return cudaFree(states) != cudaSuccess || !four;
}
