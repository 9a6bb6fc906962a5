# Recast has no pkg-config file.
recast = dependency('', required: false)
if add_languages('cpp', native: false, required: get_option('recast'))
  recast = meson.get_compiler('cpp').find_library('Recast', required: get_option('recast'))
endif

engine_sources = []
engine_needs = [cc.find_library('m'), xxhash, dependency('geos', version: '>= 3.11'), recast]

subdir('base')
subdir('geometry')
subdir('maps')
subdir('search')
subdir('tables')
subdir('queries')

engine = declare_dependency(
  link_with: static_library(
    'engine',
    engine_sources,
    include_directories: root,
    dependencies: engine_needs,
    # Recast's headers name each other without their folder.
    cpp_args: ['-idirafter/usr/include/recastnavigation', '-idirafter/usr/local/include/recastnavigation'],
    override_options: 'cpp_std=c++17',
  ),
  include_directories: root,
  dependencies: engine_needs,
)
