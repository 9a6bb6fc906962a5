engine_sources += files(
  'bands.c',
  'descend.c',
  'field.c',
  'march.c',
  'repair.c',
  'seeds.c',
)
