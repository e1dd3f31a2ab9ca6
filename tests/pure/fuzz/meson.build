# Each reader, with the program's files that it needs. The suite replays the
# seeds; `tools/dev fuzz` builds the same targets with libFuzzer.
readers = {
  'npy': files('../../../tools/foldcl/npy_header.c'),
  'tuning': [],
  'cache': [],
  'state': [],
  'cases': [program_files, files('../../../tools/foldcl/cases.c', '../../../tools/foldcl/cli.c',
    '../../../tools/foldcl/options.c')],
}
foreach name, needed : readers
  target = executable('fuzz_' + name, 'fuzz_' + name + '.c', needed,
    get_option('fuzz') ? [] : 'replay.c',
    include_directories: [private_include, '../../../tools', '../../../tools/foldcl'],
    link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
    dependencies: [foldcl_static_dep, check_dep])
  test('fuzz_' + name, target, args: meson.current_source_dir() / 'seeds' / name, suite: 'pure')
endforeach
