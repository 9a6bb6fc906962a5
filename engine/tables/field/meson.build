engine_sources += files(
  'bands.c',
  'field.c',
  'grid/descend.c',
  'grid/grid_field.c',
  'grid/march.c',
  'grid/repair.c',
  'grid/seeds.c',
)
