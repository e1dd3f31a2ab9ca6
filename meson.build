project('foldcl', 'c',
  version: '0.2.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
windows = host_machine.system() == 'windows'
opencl = dependency('OpenCL')
threads = windows ? [] : dependency('threads')
libm = cc.find_library('m', required: false)

add_project_arguments(
  '-DCL_TARGET_OPENCL_VERSION=120',
  '-D_XOPEN_SOURCE=700',
  '-D_FILE_OFFSET_BITS=64',
  cc.get_supported_arguments('-Wshadow', '-Wconversion', '-Wstrict-prototypes', '-Wvla',
    '-Wmissing-prototypes', '-Wno-missing-field-initializers'),
  # MinGW's isnan and isfinite set this off for every double.
  windows ? cc.get_supported_arguments('-Wno-float-conversion') : [],
  cc.get_id() == 'msvc' ? ['/experimental:c11atomics', '-D_CRT_SECURE_NO_WARNINGS'] : [],
  # Apple has deprecated all of OpenCL, and hides its own additions to POSIX from strict programs.
  host_machine.system() == 'darwin' ? ['-DCL_SILENCE_DEPRECATION', '-D_DARWIN_C_SOURCE'] : [],
  language: 'c')

public_include = include_directories('include')
embed = executable('embed', 'tools/embed.c', native: true)

subdir('cl')
subdir('src')
subdir('tools/packaging')

mpi = dependency('mpi', language: 'c', include_type: 'system',
  required: get_option('mpi').disable_auto_if(meson.is_cross_build() or windows))
if mpi.found()
  subdir('src/mpi')
endif

if get_option('python')
  subdir('tools/python')
endif

want_tests = get_option('tests').disable_auto_if(meson.is_subproject() or windows)
cmocka = dependency('cmocka', required: want_tests)
if cmocka.found() or get_option('program')
  subdir('tools')
endif
if cmocka.found()
  subdir('docs/examples')
  subdir('tests')
endif
