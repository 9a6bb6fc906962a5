unit_needs = [proto, dependency('check')]
unit_support = static_library('unit_support', 'support.c', 'random_maps.c', dependencies: unit_needs)

foreach name : ['all_pairs', 'base', 'field', 'field_repair', 'index', 'json', 'kernels', 'machine', 'searches',
                'tables', 'tile_maps', 'witnesses', 'writer']
  program = executable('test_' + name, 'test_' + name + '.c', link_with: unit_support,
                       dependencies: [unit_needs, name == 'machine' ? server : []])
  test(name, program, timeout: 600)
endforeach
