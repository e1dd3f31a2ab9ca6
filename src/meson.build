private_include = include_directories('.', '../cl')
sources = files(
  'base.c',
  'context.c',
  'device.c',
  'disk_cache.c',
  'dtype.c',
  'enqueue.c',
  'explain.c',
  'host.c',
  'normalise.c',
  'operators.c',
  'os.c',
  'placement.c',
  'plan.c',
  'plan_access.c',
  'plan_fold.c',
  'plan_geometry.c',
  'plan_team.c',
  'plan_topk.c',
  'pool.c',
  'prepared.c',
  'programs.c',
  'specialise.c',
  'text.c',
  'traits.c',
  'tuning.c',
  'validate.c',
)

libraries = both_libraries('foldcl', sources, kernel_sources,
  c_args: ['-DFCL_VERSION="@0@"'.format(meson.project_version()), '-DFOLDCL_BUILDING_DLL'],
  include_directories: [public_include, private_include],
  dependencies: [opencl, threads, libm],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true)

foldcl_static_dep = declare_dependency(link_with: libraries.get_static_lib(),
  include_directories: public_include, dependencies: opencl)
foldcl_dep = get_option('default_library') == 'static' ? foldcl_static_dep : declare_dependency(
  link_with: libraries.get_shared_lib(), include_directories: public_include, dependencies: opencl)
meson.override_dependency('foldcl', foldcl_dep)
