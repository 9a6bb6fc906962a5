executable(
  'recast_level',
  'recast_level.cpp',
  dependencies: [recast, meson.get_compiler('cpp').find_library('Detour')],
  override_options: ['b_sanitize=none', 'cpp_std=c++17'],
)
