foreach name : ['first', 'pipeline', 'image_statistics', 'sampling']
  test('example_' + name, executable(name, name + '.c', dependencies: [foldcl_dep, libm]),
    suite: 'host', timeout: 300)
endforeach
