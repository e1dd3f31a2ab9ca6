install_headers('../../include/foldcl/foldcl.h', '../../include/foldcl/dlpack.h', subdir: 'foldcl')

# OpenCL has no .pc file to name if CMake found it, or if it is Apple's framework.
opencl_has_pc = opencl.type_name() == 'pkgconfig'
import('pkgconfig').generate(libraries.get_shared_lib(),
  description: 'Reductions of N-d tensors on any OpenCL device',
  requires: opencl_has_pc ? opencl : [],
  libraries: opencl_has_pc ? [] : opencl)

# Written by hand, since Meson's cmake module needs CMake itself to be installed.
cmake_dir = get_option('libdir') / 'cmake' / 'foldcl'
to_prefix = '../..'
foreach part : get_option('libdir').split('/')
  to_prefix = to_prefix / '..'
endforeach
shared_name = import('fs').name(libraries.get_shared_lib().full_path())
if windows
  shared_name = cc.get_argument_syntax() == 'msvc' ? 'foldcl.lib' : 'libfoldcl.dll.a'
endif
foreach name : ['foldcl-config.cmake', 'foldcl-config-version.cmake']
  configure_file(input: name + '.in', output: name, format: 'cmake@', install_dir: cmake_dir,
    configuration: {
      'VERSION': meson.project_version(),
      'INCLUDE_DIR': (import('fs').is_absolute(cmake_dir) ? get_option('prefix')
        : '${CMAKE_CURRENT_LIST_DIR}' / to_prefix) / get_option('includedir'),
      'SHARED_NAME': shared_name,
    })
endforeach

if get_option('program') and not windows
  install_man('foldcl.1')
endif
