# A sample for .github/workflows/. Set the repository variable
# CUDA_TIDY_WHEEL to the URL of a wheel that `scripts/package wheel` has built.
name: cuda-tidy
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      OPTIONS: >-
        --shard=${{ matrix.shard }}/${{ strategy.job-total }}
        --cache-dir=/tmp/cuda-tidy-cache
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates g++ python3-venv
      - uses: actions/checkout@v4
      - name: Install cuda-tidy and CUDA's headers
        env:
          WHEEL: ${{ vars.CUDA_TIDY_WHEEL }}
        run: |
          python3 -m venv /opt/cuda-tidy
          /opt/cuda-tidy/bin/pip install "cuda-tidy[cu13] @ $WHEEL"
          echo /opt/cuda-tidy/bin >>"$GITHUB_PATH"
      # Each commit saves its own cache, and starts from the latest.
      - uses: actions/cache/restore@v4
        id: cache
        with:
          path: /tmp/cuda-tidy-cache
          key: cuda-tidy-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: cuda-tidy-${{ matrix.shard }}-
      - name: Annotate the findings, and fail on any
        run: cuda-tidy $OPTIONS --format=github --warnings-as-errors='*'
      # The results come from the cache this time.
      - name: Write them for code scanning
        if: ${{ !cancelled() }}
        run: cuda-tidy $OPTIONS --format=sarif >cuda-tidy.sarif || test -s cuda-tidy.sarif
      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        with:
          sarif_file: cuda-tidy.sarif
          category: cuda-tidy-${{ matrix.shard }}
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: /tmp/cuda-tidy-cache
          key: ${{ steps.cache.outputs.cache-primary-key }}
