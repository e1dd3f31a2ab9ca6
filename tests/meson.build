support = static_library('support', 'support/support.c', 'support/pure.c', 'support/families.c',
  'support/jobs.c', 'support/launches.c',
  include_directories: private_include,
  dependencies: [foldcl_static_dep, check_dep, cmocka])

# These are linked through shim.c.
shimmed = ['faults', 'programs', 'small_devices', 'compilers']
wraps = []
foreach name : [
  'malloc', 'calloc', 'realloc', 'free', 'clBuildProgram', 'clCreateBuffer',
  'clCreateCommandQueue', 'clCreateContext', 'clCreateKernel', 'clCreateProgramWithBinary',
  'clCreateProgramWithSource', 'clCreateUserEvent', 'clEnqueueMarkerWithWaitList',
  'clEnqueueNDRangeKernel', 'clEnqueueReadBuffer', 'clEnqueueWriteBuffer', 'clFinish',
  'clFlush', 'clGetCommandQueueInfo', 'clGetContextInfo', 'clGetDeviceIDs', 'clGetDeviceInfo',
  'clGetEventInfo', 'clGetKernelWorkGroupInfo', 'clGetMemObjectInfo', 'clGetPlatformIDs',
  'clGetPlatformInfo', 'clGetProgramBuildInfo', 'clGetProgramInfo', 'clReleaseCommandQueue',
  'clReleaseContext', 'clReleaseDevice', 'clReleaseEvent', 'clReleaseKernel',
  'clReleaseMemObject', 'clReleaseProgram', 'clRetainCommandQueue', 'clRetainContext',
  'clRetainDevice', 'clRetainEvent', 'clSetKernelArg', 'clSetUserEventStatus',
  'clWaitForEvents',
]
  wraps += '-Wl,--wrap=' + name
endforeach
# `families` watches what is launched.
watches = ['-Wl,--wrap=clEnqueueNDRangeKernel', '-Wl,--wrap=clSetKernelArg']

# The longest first, so that the cores finish together. `kernels` is worth
# repeating on another version of POCL, and `portable` on every implementation.
suites = {
  'kernels/families': 'portable',
  'kernels/deferred': ['portable', 'paths'],
  'kernels/layouts': 'kernels',
  'kernels/property': 'portable',
  'kernels/values': 'kernels',
  'kernels/range': 'kernels',
  'kernels/kit': 'portable',
  'kernels/short_axes': ['portable', 'paths'],
  'host/faults': 'limits',
  'kernels/accuracy': 'kernels',
  'kernels/compilers': 'compilers',
  'host/small_devices': 'limits',
  'kernels/exact': 'portable',
  'kernels/lengths': ['kernels', 'paths'],
  'kernels/topk': ['kernels', 'paths'],
  'kernels/select': ['kernels', 'paths'],
  'kernels/states': 'kernels',
  'kernels/code': 'portable',
  'kernels/names': 'portable',
  'kernels/repeats': 'kernels',
  'kernels/segments': 'kernels',
  'kernels/bins': ['kernels', 'paths'],
  'kernels/scan': ['kernels', 'paths'],
  'kernels/apply': ['kernels', 'paths'],
  'kernels/apply_paths': ['kernels', 'paths'],
  'kernels/varying': 'kernels',
  'host/pipeline': 'host',
  'host/events': 'host',
  'host/migration': 'host',
  'host/programs': 'limits',
  'host/files': 'host',
  'host/arguments': 'host',
  'host/reference': 'host',
  'pure/plan': 'pure',
  'pure/normalise': 'pure',
  'pure/shapes': 'pure',
  'pure/quirks': 'pure',
  'pure/devices': 'pure',
  'kernels/huge': 'huge',
}
# Those that are left out run only when they are named.
named_only = ['huge', 'compilers', 'install', 'python', 'systems']
add_test_setup('usual', exclude_suites: named_only + ['paths', 'files'], is_default: true)
add_test_setup('thorough', exclude_suites: named_only)
if cc.has_header('dlpack/dlpack.h', required: want_tests)
  suites += {'host/dlpack': 'host'}
endif
# Run whole, these would leave a core idle where the compiler is slow.
halves = {
  'families': {'families_odd': ['--odd'], 'families_even': ['--even']},
  'property': {'property': ['*own_plans'], 'property_gpu': ['*gpu_plans']},
}
priority = 100
foreach path, suite : suites
  folder = path.split('/')[0]
  name = path.split('/')[1]
  priority = priority - 1
  runner = executable('test_' + name, folder / 'test_' + name + '.c',
    kernel_sources,
    name in shimmed ? 'support/shim.c' : [],
    link_args: [name in shimmed ? wraps : [], name == 'families' ? watches : []],
    c_args: '-DTEST_DATA="@0@"'.format(meson.current_source_dir() / 'data'),
    include_directories: [private_include, 'support'],
    link_with: support,
    dependencies: [foldcl_static_dep, check_dep, cmocka])
  foreach part, arguments : halves.get(name, {name: []})
    test(part, runner, args: arguments, suite: suite, priority: priority, timeout: 1800)
  endforeach
endforeach

# For tools/registers.py.
executable('case_kernels', 'drivers/case_kernels.c', case_sources,
  include_directories: [private_include, program_include],
  dependencies: [foldcl_static_dep, check_dep])

mishap = shared_module('mishap', 'program/mishap.c', override_options: 'b_sanitize=none')
bad_driver = shared_module('bad_driver', 'program/bad_driver.c',
  include_directories: public_include, dependencies: [opencl, dependency('dl')],
  override_options: 'b_sanitize=none')
built = {'FOLDCL': program, 'MISHAP_LIBRARY': mishap, 'BAD_DRIVER': bad_driver}
built += {
  'SHARED_LIBRARY': libraries.get_shared_lib(),
  'STATE_FILE': executable('state_file', 'install/state_file.c', dependencies: foldcl_dep),
}
if mpi.found()
  built += {
    'MPI_EXAMPLE': mpi_example,
    'MPI_SHARED_LIBRARY': mpi_libraries.get_shared_lib(),
    'MPI_RANKS': executable('mpi_ranks', 'program/mpi_ranks.c',
      dependencies: [foldcl_mpi_dep, check_dep]),
  }
endif
variables = {'PYTHONDONTWRITEBYTECODE': '1'}
needed = []
foreach name, target : built
  variables += {name: target.full_path()}
  needed += target
endforeach

# Debian's NumPy is for Debian's Python, which may not be the first on the path.
python = find_program('/usr/bin/python3', 'python3')
foreach path, suite : {
  'pure/structure': 'pure',
  'program/numpy': 'program',
  'program/features': 'program',
  'program/masks': 'program',
  'program/apply': 'program',
  'program/select': 'program',
  'program/bins': 'program',
  'program/scan': 'program',
  'program/types': 'program',
  'program/program': 'program',
  'program/archives': 'files',
  'program/tables': 'files',
  'program/typing': 'files',
  'program/mishaps': 'program',
  'program/outputs': 'program',
  'program/surprises': 'program',
  'program/selftest': 'program',
  'program/mpi': 'mpi',
  'install/install': 'install',
  'install/released': 'install',
  'install/systems': 'systems',
}
  folder = path.split('/')[0]
  name = path.split('/')[1]
  test(name, python,
    args: ['-m', 'pytest', '-v', '-rs', '-p', 'no:cacheprovider',
      files(folder / 'test_' + name + '.py')],
    env: variables, depends: needed, suite: suite, priority: 97, timeout: 1800)
endforeach

test('python', find_program('python/run'), suite: 'python', priority: 98, timeout: 1800)

subdir('pure/fuzz')
