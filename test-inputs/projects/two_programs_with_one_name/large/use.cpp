// This call belongs to the stage.cu beside it, and not to the other.
void run(int* data, int threads);
void use(int* data) { run(data, 256); }
