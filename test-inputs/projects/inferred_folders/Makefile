app: src/gpu/blur.cu
	nvcc -Iinclude -Ithird_party/tiles -o $@ $<
