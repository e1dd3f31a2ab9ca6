foreach name : ['first', 'pipeline', 'image_statistics', 'sampling', 'nearest', 'own_operator',
    'segments', 'no_data', 'projection', 'conjugate_gradients', 'decoder_step',
    'threshold', 'objects', 'integral_image', 'top_p']
  test('example_' + name, executable(name, name + '.c', dependencies: [foldcl_dep, libm]),
    suite: 'host', timeout: 300)
endforeach
if mpi.found()
  mpi_example = executable('mpi_sum', 'mpi_sum.c', dependencies: foldcl_mpi_dep)
endif
