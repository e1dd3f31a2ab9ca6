support = static_library('support', 'support.c', 'pure.c', 'families.c',
  include_directories: private_include,
  dependencies: [foldcl_static_dep, check_dep, cmocka])

# The longest first, so that the cores finish together. Suites in `kernels` are
# the ones worth repeating on other OpenCL implementations.
suites = {
  'layouts': 'kernels',
  'values': 'kernels',
  'property': 'kernels',
  'families': 'kernels',
  'lengths': 'kernels',
  'topk': 'kernels',
  'accuracy': 'kernels',
  'pipeline': 'host',
  'files': 'host',
  'arguments': 'host',
  'reference': 'host',
  'plan': 'pure',
  'normalise': 'pure',
}
if cc.has_header('dlpack/dlpack.h', required: want_tests)
  suites += {'dlpack': 'host'}
endif
priority = 100
foreach name, suite : suites
  priority = priority - 1
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
      c_args: '-DTEST_DATA="@0@"'.format(meson.current_source_dir() / 'data'),
      include_directories: private_include,
      link_with: support,
      dependencies: [foldcl_static_dep, check_dep, cmocka]),
    suite: suite, priority: priority, timeout: 1800)
endforeach

# Debian's NumPy is for Debian's Python, which may not be the first on the path.
python = find_program('/usr/bin/python3', 'python3')
foreach name, suite : {'numpy': 'program', 'program': 'program', 'install': 'install'}
  test(name, python,
    args: ['-m', 'pytest', '-v', '-rs', '-p', 'no:cacheprovider', files('test_' + name + '.py')],
    env: {'FOLDCL': program.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'},
    depends: program, suite: suite, priority: 97, timeout: 1800)
endforeach

subdir('fuzz')
