engine_sources += files(
  'components.c',
  'easels.c',
  'filter.c',
  'regions.c',
  'save.c',
  'tile.c',
)
