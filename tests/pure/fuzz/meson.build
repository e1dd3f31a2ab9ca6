# Each reader, with the program's files that it needs. The suite replays the
# seeds; `tools/dev fuzz` builds the same targets with libFuzzer.
readers = {
  'npy': word_sources,
  'arrays': word_sources,
  'tuning': [],
  'cache': [],
  'state': [],
  'cases': case_sources,
}
foreach name, needed : readers
  target = executable('fuzz_' + name, 'fuzz_' + name + '.c', needed,
    get_option('fuzz') ? [] : 'replay.c',
    include_directories: [private_include, program_include],
    link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
    dependencies: [foldcl_static_dep, check_dep, name in ['npy', 'arrays'] ? input_dep : []])
  test('fuzz_' + name, target, args: meson.current_source_dir() / 'seeds' / name, suite: 'pure')
endforeach
