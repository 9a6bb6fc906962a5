engine_sources += files(
  'components.c',
  'edit.c',
  'filter.c',
  'locate.c',
  'save.c',
  'sight.c',
  'steps.c',
  'voxel.c',
  'world.c',
)
