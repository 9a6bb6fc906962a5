engine_sources += files(
  'clearance.c',
  'components.c',
  'edit.c',
  'filter.c',
  'grid.c',
  'locate.c',
  'save.c',
  'sight.c',
  'steps.c',
  'world.c',
)
