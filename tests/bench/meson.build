add_languages('cpp', native: false)

executable('engine_timer', 'engine_timer.c', dependencies: proto)
foreach name : ['boost_astar', 'boost_dijkstra']
  executable(
    name,
    name + '.cpp',
    dependencies: dependency('boost', include_type: 'system'),
    cpp_args: '-DNDEBUG',
    override_options: 'cpp_std=c++17',
  )
endforeach
executable(
  'detour_paths',
  'detour_paths.cpp',
  dependencies: meson.get_compiler('cpp').find_library('Detour'),
  override_options: 'cpp_std=c++17',
)
executable('geos_triangulate', 'geos_triangulate.c', dependencies: dependency('geos'))
