void run(int* data, int threads);
#if BUG
void use(int* data) { run(data, 64); }
#else
void use(int* data) { run(data, 32); }
#endif  // BUG
