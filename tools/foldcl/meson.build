program_include = include_directories('.', '..')
system_folder = windows ? 'windows' : 'posix'

# What it takes to read benchmark cases, which some tests do too.
case_sources = [program_files, files('cases.c', 'cli.c', 'options.c', system_folder / 'system.c')]

# Linked statically, so that it runs from any prefix.
program = executable('foldcl', case_sources,
  files(
    'bench.c',
    'devices.c',
    'job.c',
    'job_apply.c',
    'job_arguments.c',
    'job_bins.c',
    'job_select.c',
    'limit.c',
    'main.c',
    'measure.c',
    'npy.c',
    'npy_header.c',
    'parameter.c',
    'print.c',
    'reduce.c',
    'report.c',
    'save.c',
    'selftest.c',
    'selftest_apply.c',
    'selftest_bins.c',
    'selftest_scan.c',
    'selftest_sections.c',
    'selftest_select.c',
    'surprises.c',
    'timing.c',
    'tune.c',
    system_folder / 'mapping.c',
    system_folder / 'place.c',
    system_folder / 'signals.c',
  ),
  windows ? import('windows').compile_resources('windows/foldcl.rc',
    depend_files: 'windows/foldcl.manifest', include_directories: 'windows') : [],
  # For madvise.
  c_args: '-D_DEFAULT_SOURCE',
  include_directories: program_include,
  dependencies: [foldcl_static_dep, check_dep],
  install: get_option('program'))
