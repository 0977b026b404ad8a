package:
  name: cuda-tidy
  version: 0.1.0

source:
  path: ../..
  filter:
    include: [CMakeLists.txt, LICENSE, benchmarks/**, checker/**, cmake/**, docs/**,
              integrations/cmake/**, integrations/wheel/**, rules/**, tools/**]

build:
  script:
    - >-
      cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCUDA_TIDY_BUILD_TESTS=OFF
      -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
    - cmake --build build --target cuda-tidy --parallel "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build: [cmake, ninja, clangxx 22.*]
  host: [clangdev 22.*, llvmdev 22.*, libz3 4.*]
  run:
    - libclang-cpp22.1
    - libllvm22
    - libstdcxx
    - ${{ pin_compatible('libz3', upper_bound='x.x') }}
    # CUDA's headers.
    - cuda-version >=12
    - cuda-cudart-dev_${{ target_platform }}
    - cuda-crt-dev_${{ target_platform }}
    - cuda-cccl_${{ target_platform }}

tests:
  - script:
      - echo '__global__ void fine(int *) {}' >fine.cu
      - CUDA_TIDY_IGNORE_INSTALLED_CUDA=1 cuda-tidy --no-cache fine.cu --

about:
  summary: Finds faults in CUDA code, without a GPU
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
