program_include = include_directories('.', '..')
system_folder = windows ? 'windows' : 'posix'

# What it takes to read benchmark cases, which some tests do too.
word_sources = files('cli.c', 'types.c', 'words.c', system_folder / 'system.c')
case_sources = [program_files, word_sources, files('cases.c', 'operators.c', 'options.c')]

# With the words, what it takes to read arrays.
input_sources = files(
  'formats/archive.c',
  'formats/array.c',
  'formats/foreign.c',
  'formats/input.c',
  'formats/npy.c',
  'formats/npy_header.c',
  'quote.c',
  system_folder / 'mapping.c',
  system_folder / 'signals.c',
)
# _DEFAULT_SOURCE is for madvise.
input_args = ['-D_DEFAULT_SOURCE']
libzip = dependency('libzip', include_type: 'system', required: get_option('npz'))
zlib = libzip.found() ? dependency('zlib', include_type: 'system') : libzip
jansson = dependency('jansson', include_type: 'system', required: get_option('safetensors'))
if libzip.found()
  input_sources += files('formats/npz.c')
  input_args += '-DHAVE_NPZ'
endif
if jansson.found()
  input_sources += files('formats/safetensors.c')
  input_args += '-DHAVE_SAFETENSORS'
endif
input_dep = declare_dependency(sources: input_sources, compile_args: input_args,
  dependencies: [libzip, zlib, jansson])
summary({'reads .npz': libzip.found(), 'reads .safetensors': jansson.found()},
  section: 'The program', bool_yn: true)

# Linked statically, so that it runs from any prefix.
program = executable('foldcl', case_sources,
  files(
    'bench.c',
    'devices.c',
    'digits.c',
    'formats/csv.c',
    'formats/json.c',
    'job.c',
    'job_apply.c',
    'job_arguments.c',
    'job_bins.c',
    'job_each.c',
    'job_files.c',
    'job_outputs.c',
    'job_run.c',
    'job_select.c',
    'limit.c',
    'main.c',
    'measure.c',
    'parameter.c',
    'print.c',
    'reduce.c',
    'report.c',
    'results.c',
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
    system_folder / 'place.c',
  ),
  windows ? import('windows').compile_resources('windows/foldcl.rc',
    depend_files: 'windows/foldcl.manifest', include_directories: 'windows') : [],
  include_directories: program_include,
  dependencies: [foldcl_static_dep, check_dep, input_dep],
  install: get_option('program'))
