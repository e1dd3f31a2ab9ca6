# The reference and the trials, which the program and the tests share.
check_library = static_library('check',
  files(
    'check/answers.c',
    'check/big_sum.c',
    'check/data.c',
    'check/number.c',
    'check/parallel.c',
    'check/partition.c',
    'check/prefixes.c',
    'check/random_apply.c',
    'check/random_bins.c',
    'check/random_scan.c',
    'check/random_select.c',
    'check/random_trial.c',
    'check/reference.c',
    'check/reference_complex.c',
    'check/reference_forms.c',
    'check/reference_quantile.c',
    'check/sift.c',
    'check/slice_walk.c',
    'check/trial.c',
    'check/trial_apply.c',
    'check/trial_bins.c',
    'check/trial_code.c',
    'check/trial_error.c',
    'check/trial_input.c',
    'check/trial_maps.c',
    'check/trial_segments.c',
    'check/trial_spec.c',
    'check/trial_states.c',
    'check/verify.c',
    'check/verify_apply.c',
  ),
  include_directories: public_include,
  dependencies: [opencl, threads, libm])
check_dep = declare_dependency(link_with: check_library, include_directories: 'check',
  dependencies: [threads, libm])

# limit.c and cases.c take these by their places.
program_files = custom_target('program_files',
  input: ['foldcl/stream.cl', 'foldcl/bench.tsv'],
  output: 'program_files.h',
  command: [embed, '@OUTPUT@', 'program_files', 'foldcl', '@INPUT@'])

subdir('foldcl')
