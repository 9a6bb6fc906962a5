engine_sources += files(
  'clusters.c',
  'table.c',
)

subdir('all_pairs')
subdir('field')
subdir('index')
