mpi_libraries = both_libraries('foldcl-mpi', 'collective.c', 'merge.c', 'reduce.c',
  dependencies: [foldcl_dep, mpi],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install_rpath: '$ORIGIN',
  install: true)

foldcl_mpi_dep = declare_dependency(dependencies: [foldcl_dep, mpi],
  link_with: get_option('default_library') == 'static' ? mpi_libraries.get_static_lib() : mpi_libraries.get_shared_lib())
meson.override_dependency('foldcl-mpi', foldcl_mpi_dep)

install_headers('../../include/foldcl/mpi.h', subdir: 'foldcl')
import('pkgconfig').generate(name: 'foldcl-mpi', requires: 'foldcl',
  description: 'foldcl over the ranks of an MPI program; compile with mpicc',
  libraries: ['-L${libdir}', '-lfoldcl-mpi'])
