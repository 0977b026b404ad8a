#pragma once
int threadsPerBlock();
void chooseTile(int items, int* rows, int& columns);
float* deviceFloats(int count);
