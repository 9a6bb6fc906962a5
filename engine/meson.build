engine_sources = []
engine_needs = [cc.find_library('m'), xxhash, dependency('geos', version: '>= 3.11')]

subdir('base')
subdir('geometry')
subdir('maps')
subdir('search')
subdir('tables')
subdir('queries')

engine = declare_dependency(
  link_with: static_library('engine', engine_sources, include_directories: root, dependencies: engine_needs),
  include_directories: root,
  dependencies: engine_needs,
)
