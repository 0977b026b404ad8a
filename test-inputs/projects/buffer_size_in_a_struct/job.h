struct Job {
  int* cells;
  int width, height;
};
void clear(const Job& job);
