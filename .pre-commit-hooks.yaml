- id: cuda-tidy
  name: cuda-tidy
  description: Finds faults in CUDA code, without a GPU.
  entry: integrations/pre-commit/hook
  language: script
  files: '\.(cuh?|cc|cpp|cxx|c\+\+|C|h|hh|hpp|hxx|inc|inl)$'
  # cuda-tidy runs its units in parallel, and reports a header's finding once.
  require_serial: true
  # Shows what --allow-unchecked lets through.
  verbose: true
