python_module = import('python').find_installation(pure: false)
if python_module.language_version().version_compare('< 3.11')
  error('The Python package needs Python 3.11 or later')
endif

if meson.version().version_compare('>= 1.3')
  python_module.extension_module('_core',
    'core/call.c', 'core/context.c', 'core/dlpack.c', 'core/module.c', 'core/run.c',
    'core/sign.c',
    # The first with the buffer protocol.
    limited_api: '3.11',
    dependencies: [foldcl_static_dep, threads, libm],
    # The library inside must not meet another copy in the process.
    link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
    subdir: 'foldcl',
    install: true,
    install_tag: 'python-runtime')
else
  error('The Python package needs Meson 1.3 or later, which pip fetches by itself')
endif

python_module.install_sources(
  'foldcl/__init__.py',
  'foldcl/_applies.py',
  'foldcl/_arrays.py',
  'foldcl/_contexts.py',
  'foldcl/_core.pyi',
  'foldcl/_device.py',
  'foldcl/_histogram.py',
  'foldcl/_host.py',
  'foldcl/_memo.py',
  'foldcl/_order.py',
  'foldcl/_reduce.py',
  'foldcl/_reductions.py',
  'foldcl/_request.py',
  'foldcl/_scans.py',
  'foldcl/_types.py',
  'foldcl/py.typed',
  subdir: 'foldcl')
