# A sample for .github/workflows/. Set the repository variable
# CUDA_TIDY_REPOSITORY to the OWNER/NAME that you take cuda-tidy from.
name: cuda-tidy
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.CUDA_TIDY_REPOSITORY }}
          path: .cuda-tidy-source
      - uses: mamba-org/setup-micromamba@v2
      - name: Build cuda-tidy
        run: |
          .cuda-tidy-source/scripts/build
          echo "$PWD/.cuda-tidy-source/build/bin" >>"$GITHUB_PATH"
      - name: Annotate the findings, and fail on any
        run: cuda-tidy --format=github --warnings-as-errors='*'
      # The results come from the cache this time.
      - name: Write them for code scanning
        if: ${{ !cancelled() }}
        run: cuda-tidy --format=sarif >cuda-tidy.sarif || test -s cuda-tidy.sarif
      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        with:
          sarif_file: cuda-tidy.sarif
